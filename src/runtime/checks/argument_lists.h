// The arguments of a format: those that a call lists outright, or those behind a `va_list`.
#pragma once

#include "runtime/checks/deed.h"

namespace belay::runtime {

class ArgumentList {
 public:
  /// `arguments` is as the entry points get it.
  ArgumentList(const abi::Call& call, Address arguments);

  /// The variadic call, if the list is from one and checked code has made it.
  [[nodiscard]] const abi::Site* passedAt() const {
    return actuals_ == nullptr && rest_ != nullptr ? &rest_->site : nullptr;
  }

  /// What the arguments are, where that is known.
  [[nodiscard]] std::optional<std::span<const abi::Passed>> passed() const;

  /// The argument as a pointer or an integer. Where the types are not known, it must be the one after the last that was
  /// asked for, and is taken to have this type.
  std::optional<Operand> fetch(unsigned index, abi::ValueType type);

  /// Calls `use` with a `va_list` of the arguments, and returns what it does.
  int withList(int (*use)(VariadicCursor& list, const void* context), const void* context) const;

  /// Leaves no copies of pointers in the caller's frame, where they would hide leaks.
  void wipe() const;

 private:
  const abi::Rest* rest_ = nullptr;
  abi::Actual* actuals_ = nullptr;
  unsigned taken_ = 0;  // of `rest_`, before the list got here
  VariadicCursor start_{}, cursor_{};
  unsigned next_ = 0;  // the index at `cursor_`
};

}  // namespace belay::runtime
