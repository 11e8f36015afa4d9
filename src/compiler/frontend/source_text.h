// Source positions and text, in the terms of debug information.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "compiler/source_facts.h"

namespace belay::compiler {

class SourceText {
 public:
  SourceText(const clang::ASTContext& context, SourceFacts& facts)
      : sources_(context.getSourceManager()), language_(context.getLangOpts()), facts_(facts) {}

  /// Code from a macro stands where the macro is used.
  [[nodiscard]] clang::PresumedLoc position(clang::SourceLocation location) const {
    return sources_.getPresumedLoc(sources_.getFileLoc(location));
  }

  [[nodiscard]] bool isSystem(clang::SourceLocation location) const {
    return sources_.isInSystemHeader(sources_.getExpansionLoc(location));
  }

  /// Adds a fact to one of the lists at a location, unless an instance of the same template already has.
  template <typename Fact>
  void add(clang::SourceLocation location, llvm::SmallVector<Fact, 0> Facts::* list, const Fact& fact) {
    const clang::PresumedLoc where = position(location);
    if (where.isInvalid()) return;
    auto& known = facts_.file(where.getFilename()).byPosition[{where.getLine(), where.getColumn()}].*list;
    if (!llvm::is_contained(llvm::ArrayRef(known).take_back(kLookBack), fact)) known.push_back(fact);
  }

  /// The text as the user wrote it; for part of a macro's body, the use of the macro.
  [[nodiscard]] Excerpt excerpt(clang::SourceRange range) const {
    if (range.isInvalid()) return {};
    auto written = clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(range), sources_, language_);
    if (written.isInvalid()) written = sources_.getExpansionRange(range);
    const clang::PresumedLoc start = position(written.getBegin());
    if (start.isInvalid()) return {};
    return {clang::Lexer::getSourceText(written, sources_, language_), start.getLine(), start.getColumn()};
  }

 private:
  static constexpr std::size_t kLookBack = 64;  // keeps a huge macro from taking quadratic time

  const clang::SourceManager& sources_;
  const clang::LangOptions& language_;
  SourceFacts& facts_;
};

}  // namespace belay::compiler
