// Which arrays inside a larger block have bounds of their own.
#pragma once

#include <clang/AST/Expr.h>

namespace belay::compiler {

enum class ArrayRole : std::uint8_t {
  WholeVariable,  ///< The block's bounds are its bounds.
  Bounded,        ///< A member or an inner dimension.
  Open,           ///< It may be meant to run on to the end of its block.
};

/// `array` is an lvalue of array type.
ArrayRole roleOf(const clang::Expr& array);

/// The array that decays to this pointer, or null.
const clang::Expr* decayedArray(const clang::Expr& pointer);

/// The lvalue that this one is a member or an element of, or null.
const clang::Expr* enclosingObject(const clang::Expr& lvalue);

}  // namespace belay::compiler
