#pragma once

#include <clang/AST/ASTContext.h>

#include "compiler/source_facts.h"

namespace belay::compiler {

/// The annotation that the `belay_unchecked` attribute leaves on a function.
inline constexpr llvm::StringRef kUncheckedAnnotation = "belay_unchecked";

/// Reads the facts about all the code that the translation unit may emit.
void collectFacts(clang::ASTContext& context, SourceFacts& facts, llvm::ArrayRef<std::string> modelFiles);

}  // namespace belay::compiler
