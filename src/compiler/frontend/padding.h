// Which bytes of a struct or class are padding, for those that LLVM's type shows as an element.
#pragma once

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/StringMap.h>

namespace belay::compiler {

class PaddingIndex {
 public:
  void add(const clang::RecordDecl& record);

  /// Whether the bytes are padding in every record that has this size and this unqualified name, after "union " for a
  /// union, and in every class derived from one.
  [[nodiscard]] bool isPadding(llvm::StringRef name, std::uint64_t size, std::uint64_t offset,
                               std::uint64_t length) const;

 private:
  [[nodiscard]] bool isReused(const clang::RecordDecl& record, std::uint64_t offset, std::uint64_t length) const;

  llvm::StringMap<llvm::SmallVector<const clang::RecordDecl*, 1>> byName_;
  llvm::DenseMap<const clang::Decl*, llvm::SmallVector<const clang::CXXRecordDecl*, 1>> derived_;
};

}  // namespace belay::compiler
