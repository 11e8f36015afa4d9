// Puts one statement of inline assembly together. Each may use r11 and the flags as it likes.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/FormatVariadic.h>

namespace belay::compiler {

class Assembly {
 public:
  /// The results are operands 0 and up, with these constraints and types.
  void addResult(llvm::StringRef constraint, llvm::Type* type);

  // These return an operand's text. `width` is a modifier such as ":q"; without one, the value's type decides.
  std::string inRegister(llvm::Value* value, llvm::StringRef width = "");
  std::string inMemory(llvm::Value* pointer, llvm::Type* type);
  std::string symbol(llvm::Constant* address);

  /// Makes a result start with this value.
  void tie(unsigned result, llvm::Value* value) { operand(value, std::to_string(result), nullptr); }

  template <typename... Parts>
  void add(const char* format, Parts&&... parts) {
    llvm::raw_string_ostream(text_) << llvm::formatv(format, std::forward<Parts>(parts)...) << '\n';
  }

  /// At most how many general registers the operands take.
  [[nodiscard]] unsigned registerCount() const;

  /// Inserts it, and returns its results.
  llvm::SmallVector<llvm::Value*, 2> insert(llvm::IRBuilderBase& builder, bool makesCalls = false) const;

 private:
  struct Operand {
    llvm::Value* value;
    std::string constraint;
    llvm::Type* inMemory;
  };

  unsigned operand(llvm::Value* value, std::string constraint, llvm::Type* inMemory);

  std::string text_;
  std::string resultConstraints_;
  llvm::SmallVector<llvm::Type*, 2> results_;
  llvm::SmallVector<Operand, 6> operands_;
};

}  // namespace belay::compiler
