// A shape is what the machine sees of a type, as a string of parts, each a letter and a size in bytes.
//
// A function's is its result and then its parameters, as they are passed: `f8p8i4.0` is `double (char*, int, ...)`.
// A call's starts with `~` if the result is ignored. A variable's starts with `=`, and has an element, a row and the
// whole: `=i4*12*24` is `int[2][3]`. A size of 0 is unknown.
//
// Details tell apart the types of one shape. They have a word for each value, ended by a comma; `?` matches any.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace belay::abi {

enum class Class : char {
  Void = 'v',
  Integer = 'i',
  Promoted = 'n',  ///< An `int` that may stand for something narrower.
  Pointer = 'p',
  Floating = 'f',  ///< Vectors too.
  Extended = 'x',  ///< The x87 unit's.
  Mixed = 'b',     ///< A result in both kinds of register.
  Memory = 'm',    ///< A struct.
  Opaque = 'o',    ///< An incomplete type.
  More = '.',
  Extent = '*',
};
inline constexpr char kIgnoresResult = '~', kIsVariable = '=';

/// From `Result` on, each is a fault.
enum class Mismatch : std::uint8_t { None, Harmless, Extra, Result, Missing, Argument, Type, Size, Nature };

constexpr std::uint64_t hashOf(std::string_view text) {
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;  // FNV-1a
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0000'01b3;
  return hash;
}

class Shape {
 public:
  struct Part {
    Class of;
    std::uint64_t size;

    constexpr bool operator==(const Part&) const = default;
  };

  constexpr explicit Shape(std::string_view text)
      : isVariable(text.starts_with(kIsVariable)), ignoresResult(text.starts_with(kIgnoresResult)), rest_(text) {
    if (isVariable || ignoresResult) rest_.remove_prefix(1);
  }

  /// After the last part it gives `Void`.
  constexpr Part take() {
    if (rest_.empty()) return {Class::Void, 0};
    Part part{static_cast<Class>(rest_.front()), 0};
    for (rest_.remove_prefix(1); !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9';
         rest_.remove_prefix(1)) {
      part.size = 10 * part.size + (rest_.front() - '0');
    }
    return part;
  }

  /// Where a call and a function have the same, the function gets all that it needs.
  constexpr std::uint32_t takeFingerprint() {
    std::uint64_t hash = 0;
    do {
      const Part part = take();
      if (part.of == Class::More) break;
      const Class of = part.of == Class::Promoted ? Class::Integer : part.of;
      hash = (hash + (part.size << 8 | static_cast<unsigned char>(of))) * 0x9e37'79b9'7f4a'7c15;
      hash ^= hash >> 32;
    } while (!rest_.empty());
    return static_cast<std::uint32_t>(hash);
  }

  const bool isVariable, ignoresResult;

 private:
  std::string_view rest_;
};

/// Code that calls through pointers commonly passes a word of any kind as its user's data.
enum class Words : bool { Differ, AreAlike };

constexpr Mismatch compareValues(Shape::Part one, Shape::Part other, Words words, Mismatch fault) {
  const auto isInteger = [](Shape::Part part) { return part.of == Class::Integer || part.of == Class::Promoted; };
  const auto isWord = [](Shape::Part part) {
    return part.of == Class::Pointer || part == Shape::Part{Class::Integer, 8};
  };
  const bool areIntegers = isInteger(one) && isInteger(other);
  if (one == other || (areIntegers && one.size == other.size)) return Mismatch::None;
  const bool isPromoted =
      areIntegers && (one.of == Class::Promoted || other.of == Class::Promoted) && std::max(one.size, other.size) == 4;
  return isPromoted || (words == Words::AreAlike && isWord(one) && isWord(other)) ? Mismatch::Harmless : fault;
}

constexpr Mismatch compareCall(Shape call, Shape function, Words words) {
  const Shape::Part wanted = call.take();
  const Shape::Part given = function.take();
  // A result of the x87 unit must be taken off its stack.
  const bool isDropped = call.ignoresResult && wanted.of != Class::Extended && given.of != Class::Extended;
  Mismatch worst = compareValues(wanted, given, words, isDropped ? Mismatch::Harmless : Mismatch::Result);
  for (;;) {
    Shape::Part argument = call.take();
    if (argument.of == Class::More) argument = call.take();
    const Shape::Part parameter = function.take();
    if (parameter.of == Class::More) return worst;
    if (parameter.of == Class::Void) return argument.of == Class::Void ? worst : std::max(worst, Mismatch::Extra);
    if (argument.of == Class::Void) return std::max(worst, Mismatch::Missing);
    worst = std::max(worst, compareValues(argument, parameter, words, Mismatch::Argument));
  }
}

constexpr Mismatch compareVariables(Shape declared, Shape defined) {
  const auto differ = [](Shape::Part one, Shape::Part other) {
    return one.size != other.size && one.size != 0 && other.size != 0;
  };
  const Shape::Part one = declared.take();
  const Shape::Part other = defined.take();
  if (one.of == Class::Opaque || other.of == Class::Opaque) return Mismatch::None;
  if (one.of != other.of) return Mismatch::Type;
  if (differ(one, other)) return one.of == Class::Memory ? Mismatch::Size : Mismatch::Type;
  if (differ(declared.take(), defined.take())) return Mismatch::Type;
  return differ(declared.take(), defined.take()) ? Mismatch::Size : Mismatch::None;
}

constexpr Mismatch compareShapes(Shape used, Shape defined, Words words) {
  if (used.isVariable != defined.isVariable) return Mismatch::Nature;
  return used.isVariable ? compareVariables(used, defined) : compareCall(used, defined, words);
}

constexpr bool detailsDiffer(std::string_view one, std::string_view other) {
  const auto take = [](std::string_view& words) {
    const std::size_t length = std::ranges::find(words, ',') - words.begin();
    const std::string_view word(words.data(), length);
    words.remove_prefix(std::min(length + 1, words.size()));
    return word;
  };
  while (!one.empty() && !other.empty()) {
    const std::string_view first = take(one);
    const std::string_view second = take(other);
    if (first != second && !first.ends_with('?') && !second.ends_with('?')) return true;
  }
  return false;
}

}  // namespace belay::abi
