// Decides which functions have a model, and reads the user's files of them.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Mangle.h>

#include "compiler/models.h"

namespace belay::compiler {

/// Whatever is wrong with the user's models becomes an error of the compilation, on its own line.
class ModelledFunctions {
 public:
  ModelledFunctions(clang::ASTContext& context, SourceFacts& facts, llvm::ArrayRef<std::string> files);

  /// The function's model or null, which is added to the facts.
  const abi::Model* of(const clang::FunctionDecl& function);

 private:
  const abi::Model* choose(const clang::FunctionDecl& function, llvm::StringRef symbol);
  void complain(llvm::StringRef place, const llvm::Twine& message, const clang::FunctionDecl* function = nullptr);

  clang::ASTContext& context_;
  SourceFacts& facts_;
  ModelTable& users_;
  llvm::SmallVector<clang::FileID> files_;
  std::optional<clang::ASTNameGenerator> symbols_;
  llvm::DenseMap<const clang::FunctionDecl*, const abi::Model*> known_;
};

}  // namespace belay::compiler
