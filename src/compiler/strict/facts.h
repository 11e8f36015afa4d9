// What the strict checks need to know from the AST, filed as in source_facts.h.
#pragma once

#include <llvm/Support/StringSaver.h>

#include <bitset>

#include "compiler/source_facts.h"

namespace belay::compiler {

/// A group of Clang's checks for undefined behaviour that share their handlers.
enum class Sanitizer : std::uint8_t { Overflow, Shift, FloatCast, Conversion, Class };

struct Operation {
  enum class Role : std::uint8_t {
    Arithmetic,
    Conversion,
    Downcast,
    VirtualCall,
    Ordering,
    Difference,
    Formed,
    HandedOn,
  };

  Role role;
  Excerpt expression;
  llvm::StringRef verb;         ///< What is done with a pointer that is handed on.
  unsigned width = 0;           ///< Of a conversion's result.
  bool isSystem = false;        ///< A system header's macro asks for the conversion.
  bool hasDynamicBase = false;  ///< The downcast's operand has a virtual table.

  bool operator==(const Operation&) const = default;
};

struct StrictFacts {
  /// Where an operation on constant addresses is filed too, since it gets no instruction of its own.
  static constexpr unsigned kFoldedColumn = 0;

  using Operations = llvm::SmallVector<Operation, 0>;

  Operations& at(llvm::StringRef path, unsigned line, unsigned column) {
    return files_[llvm::sys::path::filename(path)][{line, column}];
  }

  Operations at(const llvm::DILocation* location, Operation::Role role, bool isFolded = false) const {
    if (location == nullptr) return {};
    const auto file = files_.find(llvm::sys::path::filename(location->getFilename()));
    if (file == files_.end()) return {};
    Operations found = file->second.lookup({location->getLine(), isFolded ? kFoldedColumn : location->getColumn()});
    llvm::erase_if(found, [role](const Operation& operation) { return operation.role != role; });
    return found;
  }

  std::bitset<8> borrowed;  ///< By `Sanitizer`: Belay has turned it on, and not the user.
  llvm::BumpPtrAllocator storage;
  llvm::UniqueStringSaver texts{storage};

 private:
  llvm::StringMap<llvm::DenseMap<std::pair<unsigned, unsigned>, Operations>> files_;
};

}  // namespace belay::compiler
