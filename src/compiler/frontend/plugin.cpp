// Where Clang meets Belay: it adjusts code generation, reads the AST, and adds the passes.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/CommandLine.h>

#include "compiler/frontend/collect_facts.h"
#include "compiler/frontend/strict_options.h"
#include "compiler/pipeline.h"
#include "compiler/pools/pools.h"
#include "compiler/signatures/signatures.h"
#include "compiler/strict/strict.h"

namespace belay::compiler {
namespace {

using namespace clang;

class FactConsumer : public ASTConsumer {
 public:
  explicit FactConsumer(std::shared_ptr<Compilation> compilation) : compilation_(std::move(compilation)) {}

  void HandleTranslationUnit(ASTContext& context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    collectFacts(context, compilation_->facts, compilation_->modelFiles);
    collectPoolFacts(context, *compilation_);
    collectSignatureFacts(context, *compilation_);
    collectStrictFacts(context, *compilation_);
  }

 private:
  std::shared_ptr<Compilation> compilation_;
};

bool generatesCode(const CompilerInstance& compiler) {
  using enum frontend::ActionKind;
  return llvm::is_contained({EmitObj, EmitAssembly, EmitBC, EmitLLVM, EmitLLVMOnly, EmitCodeGenOnly},
                            compiler.getFrontendOpts().ProgramAction);
}

void adjustCodeGeneration(CodeGenOptions& options) {
  if (options.getDebugInfo() < llvm::codegenoptions::DebugLineTablesOnly) {
    options.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  }
  options.DebugColumnInfo = 1;
  options.setAssignmentTrackingMode(CodeGenOptions::Disabled);  // it cannot follow a local into a shared area
  options.SanitizeAddressUseAfterScope = 1;                     // lifetime markers, even without optimisation
  options.ClearASTBeforeBackend = 0;                            // the facts point into it
  options.DisableLLVMPasses = 0;                                // -save-temps would run them later, without the AST
}

/// LLVM otherwise leaves a loop's cold paths in its midst, unless it has a profile.
void keepColdPathsOutOfLoops() {
  llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup("force-loop-cold-block");
  if (option != nullptr && option->getNumOccurrences() == 0) option->addOccurrence(0, option->ArgStr, "true");
}

class Action : public PluginASTAction {
 public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance& compiler, const std::vector<std::string>& arguments) override {
    for (StringRef argument : arguments) {
      if (argument.consume_front("disabled=") && !argument.getAsInteger(10, compilation_->disabledKinds)) continue;
      if (unsigned level = 0; argument.consume_front("level=") && !argument.getAsInteger(10, level)) {
        compilation_->level = static_cast<abi::Level>(level);
        continue;
      }
      if (const StringRef* name = llvm::find(kOptimisationNames, argument.substr(std::strlen("without=")));
          argument.starts_with("without=") && name != std::end(kOptimisationNames)) {
        compilation_->leftOut.set(name - kOptimisationNames);
        continue;
      }
      if (argument.consume_front("models=")) {
        compilation_->modelFiles.push_back(argument.str());
        continue;
      }
      DiagnosticsEngine& diagnostics = compiler.getDiagnostics();
      diagnostics.Report(diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "belay: unknown plugin argument '%0'"))
          << argument;
      return false;
    }
    return generatesCode(compiler);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    CodeGenOptions& options = compiler.getCodeGenOpts();
    adjustCodeGeneration(options);
    keepColdPathsOutOfLoops();
    options.PassBuilderCallbacks.emplace_back(
        [compilation = compilation_](llvm::PassBuilder& builder) { addPasses(builder, *compilation); });
    return prepareStrict(compiler, *compilation_, std::make_unique<FactConsumer>(compilation_));
  }

 private:
  std::shared_ptr<Compilation> compilation_ = std::make_shared<Compilation>();
};

class UncheckedAttribute : public ParsedAttrInfo {
 public:
  UncheckedAttribute() {
    static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "belay_unchecked"},
                                              {ParsedAttr::AS_CXX11, "belay::unchecked"},
                                              {ParsedAttr::AS_C23, "belay::unchecked"}};
    Spellings = kSpellings;
  }

  bool diagAppertainsToDecl(Sema& sema, const ParsedAttr& attribute, const Decl* declaration) const override {
    if (isa<FunctionDecl>(declaration)) return true;
    sema.Diag(attribute.getLoc(), diag::warn_attribute_wrong_decl_type)
        << attribute << attribute.isRegularKeywordAttribute() << ExpectedFunction;
    return false;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr& attribute) const override {
    declaration->addAttr(AnnotateAttr::Create(sema.Context, kUncheckedAnnotation, nullptr, 0, attribute.getRange()));
    return AttributeApplied;
  }
};

const FrontendPluginRegistry::Add<Action> kAction("belay", "checks memory accesses");
const ParsedAttrInfoRegistry::Add<UncheckedAttribute> kAttribute("belay_unchecked", "exempts a function from checks");

}  // namespace
}  // namespace belay::compiler
