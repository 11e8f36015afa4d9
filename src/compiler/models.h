// The models of library functions: the built-in table, and the user's files.
#pragma once

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

#include "abi/model_notation.h"
#include "compiler/source_facts.h"

namespace belay::compiler {

/// Models by name. Their text must outlive it.
class ModelTable {
 public:
  struct Entry {
    llvm::StringRef name;  ///< In `line`.
    llvm::StringRef line;
    std::unique_ptr<abi::Model> model;  ///< Once it has been read.
  };

  /// Adds the lines of a file. A table that is built in is read only as far as it is asked for.
  std::optional<abi::NotationError> add(llvm::StringRef text, bool isBuiltIn);

  /// Null if there is none.
  const Entry* find(llvm::StringRef name);

 private:
  std::optional<abi::NotationError> read(Entry& entry, bool isBuiltIn);

  llvm::DenseMap<llvm::StringRef, Entry> entries_;
  abi::ModelSizes sizes_;
};

/// The C library's model for this symbol, or null.
const abi::Model* builtInModel(llvm::StringRef symbol);

constexpr bool canPlay(abi::Role role, bool isPointer, bool isInteger) {
  return role == abi::Role::Any || (isPointer && role != abi::Role::Integer) ||
         (isInteger && role != abi::Role::Pointer);
}

/// Ties the module's functions to the models that the source gives them.
void bindModels(llvm::Module& module, const SourceFacts& facts, const llvm::TargetLibraryInfo& library);

/// A function that the source does not name, such as one that the optimiser has brought in, is the C library's.
const abi::Model* modelOf(const llvm::Function& function);

}  // namespace belay::compiler
