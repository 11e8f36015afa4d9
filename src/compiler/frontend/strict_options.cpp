#include "compiler/frontend/strict_options.h"

#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/strict/facts.h"

namespace belay::compiler {
namespace {

using namespace clang;
using abi::Kind;

/// Each stays a warning under -Werror. One that is on already, or that the user has named, is left as it is.
void addWarnings(DiagnosticsEngine& diagnostics) {
  SmallVector<diag::kind> wanted;
  for (const char* group : {"unreachable-code", "unused-function", "unused-variable", "unused-but-set-variable",
                            "return-type", "array-bounds", "array-bounds-pointer-arithmetic"}) {
    diagnostics.getDiagnosticIDs()->getDiagnosticsInGroup(diag::Flavor::WarningOrError, group, wanted);
  }
  llvm::erase_if(wanted, [&](diag::kind warning) { return !diagnostics.isIgnored(warning, {}); });
  for (const auto& [warning, mapping] : diagnostics.getDiagnosticMappings()) {
    if (mapping.isUser()) llvm::erase(wanted, warning);
  }
  for (const diag::kind warning : wanted) diagnostics.setSeverity(warning, diag::Severity::Warning, {});
  // Clang offers this only for whole groups, which would weaken the user's own -Werror.
  for (const auto& [warning, mapping] : diagnostics.getDiagnosticMappings()) {
    if (llvm::is_contained(wanted, warning)) const_cast<DiagnosticMapping&>(mapping).setNoWarningAsError(true);
  }
}

/// Chooses the checks to turn on. A group of which the user has asked for any stays the user's.
SanitizerMask borrowSanitizers(const CompilerInstance& compiler, Compilation& compilation) {
  using K = SanitizerKind;
  const LangOptions& language = compiler.getLangOpts();
  SanitizerMask borrowed;
  const auto borrow = [&](Sanitizer sanitizer, Kind kind, SanitizerMask wanted, SanitizerMask others = {}) {
    if (!compilation.checks(kind) || language.Sanitize.hasOneOf(wanted | others)) return;
    compilation.strictFacts->borrowed.set(llvm::to_underlying(sanitizer));
    borrowed |= wanted;
  };
  if (compiler.getCodeGenOpts().SanitizeMinimalRuntime != 0) return borrowed;  // its handlers are told nothing
  const bool isOverflowUndefined = language.getSignedOverflowBehavior() == LangOptions::SOB_Undefined;
  borrow(Sanitizer::Overflow, Kind::Arithmetic,
         K::IntegerDivideByZero | (isOverflowUndefined ? K::SignedIntegerOverflow : SanitizerMask()),
         K::SignedIntegerOverflow | K::UnsignedIntegerOverflow);
  borrow(Sanitizer::Shift, Kind::Arithmetic, K::Shift, K::UnsignedShiftBase);
  borrow(Sanitizer::FloatCast, Kind::Arithmetic, K::FloatCastOverflow);
  borrow(Sanitizer::Conversion, Kind::Arithmetic, K::ImplicitConversion);
  if (language.CPlusPlus != 0 && language.RTTI != 0 && language.RTTIData != 0) {
    borrow(Sanitizer::Class, Kind::BadCast, K::Vptr);
  }
  return borrowed;
}

// The preprocessor and the code generator read the same options, and take turns. These two keep the borrowed checks
// off for the one, so that `__has_feature` does not tell of them, and on for the other.

class Hider : public PPCallbacks {
 public:
  Hider(LangOptions& language, SanitizerMask borrowed) : language_(language), borrowed_(borrowed) {}

  void MacroExpands(const Token& /*name*/, const MacroDefinition& /*definition*/, SourceRange /*range*/,
                    const MacroArgs* /*arguments*/) override {
    language_.Sanitize.clear(borrowed_);
  }

 private:
  LangOptions& language_;
  SanitizerMask borrowed_;
};

class Revealer : public ASTConsumer {
 public:
  Revealer(LangOptions& language, SanitizerMask borrowed) : language_(language), borrowed_(borrowed) {}

  bool HandleTopLevelDecl(DeclGroupRef /*declarations*/) override {
    reveal();
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl* /*variable*/) override { reveal(); }
  void HandleTranslationUnit(ASTContext& /*context*/) override { reveal(); }

 private:
  void reveal() { language_.Sanitize.Mask |= borrowed_; }

  LangOptions& language_;
  SanitizerMask borrowed_;
};

}  // namespace

std::unique_ptr<ASTConsumer> prepareStrict(CompilerInstance& compiler, Compilation& compilation,
                                           std::unique_ptr<ASTConsumer> consumer) {
  if (compilation.level == abi::Level::Strict) addWarnings(compiler.getDiagnostics());
  constexpr std::array kKinds{Kind::UnrelatedPointers, Kind::StrayPointer, Kind::BadCast, Kind::Arithmetic};
  if (llvm::none_of(kKinds, [&](Kind kind) { return compilation.checks(kind); })) return consumer;
  compilation.strictFacts = std::make_shared<StrictFacts>();

  const SanitizerMask borrowed = borrowSanitizers(compiler, compilation);
  CodeGenOptions& options = compiler.getCodeGenOpts();
  options.SanitizeRecover.Mask |= borrowed;
  options.SanitizeTrap.clear(borrowed);
  options.SanitizeAnnotateDebugInfo.clear(borrowed);
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<Hider>(compiler.getLangOpts(), borrowed));
  std::vector<std::unique_ptr<ASTConsumer>> consumers;
  consumers.push_back(std::make_unique<Revealer>(compiler.getLangOpts(), borrowed));
  consumers.push_back(std::move(consumer));
  return std::make_unique<MultiplexConsumer>(std::move(consumers));
}

}  // namespace belay::compiler
