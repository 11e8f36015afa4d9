// Reads the formats of the printf and scanf families as glibc does, and holds them to the arguments of a call.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "abi/descriptors.h"

namespace belay::abi {

/// What a format needs one argument to be.
struct Want {
  enum class Use : std::uint8_t {
    Value,
    Width,
    Precision,
    ReadsString,
    Writes,        ///< `units` of them.
    WritesString,  ///< Up to `units`, with the terminator; 0 where there is no limit.
    Unknown,       ///< The C library has no such conversion of its own. Nothing follows.
  };

  Use use = Use::Value;
  ValueType type;  ///< For the uses that follow the pointer, of what it points to.
  unsigned argument = 0;
  std::optional<std::uint64_t> units;  ///< For printing, the precision.
  std::uint64_t width = 0;
  bool isCounted = true;           ///< In the result of `scanf`.
  std::size_t start = 0, end = 0;  ///< The conversion's place in the format.

  [[nodiscard]] constexpr bool followsPointer() const { return use >= Use::ReadsString && use <= Use::WritesString; }
};

/// Whether the argument will do. An integer and a pointer of one size stand for each other, unless it is followed.
constexpr bool fits(const Want& want, const Passed& passed) {
  const auto same = [](ValueType one, ValueType other) {
    const auto isWord = [](ValueClass kind) { return kind == ValueClass::Integer || kind == ValueClass::Pointer; };
    return one.size == other.size && (one.kind == other.kind || (isWord(one.kind) && isWord(other.kind)));
  };
  // libstdc++ passes a `streamsize` for `*`. That works, and is not the user's to mend.
  if (passed.isLibrarys && (want.use == Want::Use::Width || want.use == Want::Use::Precision)) {
    return passed.type.kind == ValueClass::Integer;
  }
  if (!want.followsPointer()) return !passed.isStruct && same(want.type, passed.type);
  if (passed.isStruct || passed.type.kind != ValueClass::Pointer) return false;
  if (passed.target.kind == ValueClass::Other || want.type.kind == ValueClass::Other) return true;
  return same(want.type, passed.target) || (want.use == Want::Use::ReadsString && want.type.size == 1);
}

template <typename Char>
class FormatReader {
 public:
  FormatReader(std::basic_string_view<Char> format, bool scans) : format_(format), scans_(scans) {}

  /// Calls `visit` with each `Want` in turn, for as long as it returns true.
  template <typename Visit>
  void forEach(Visit visit) {
    while ((at_ = format_.find(Char{'%'}, at_)) != format_.npos) {
      count_ = 0;
      const std::size_t start = at_++;
      scans_ ? readScan() : readPrint();
      for (unsigned index = 0; index < count_; ++index) {
        wants_[index].start = start;
        wants_[index].end = at_;
        if (!visit(wants_[index]) || wants_[index].use == Want::Use::Unknown) return;
      }
    }
  }

 private:
  using Use = Want::Use;
  static constexpr std::uint64_t kLargestNumber = 1U << 31;

  /// The size of the integer that a length modifier stands for.
  struct Length {
    std::uint8_t size = 4;
    bool isLong = false, isLongDouble = false;
  };

  bool take(std::string_view letters) {
    if (at_ == format_.size() || std::ranges::find(letters, format_[at_]) == letters.end()) return false;
    ++at_;
    return true;
  }

  std::optional<std::uint64_t> takeNumber() {
    std::optional<std::uint64_t> number;
    while (take("0123456789")) number = std::min(number.value_or(0) * 10 + (format_[at_ - 1] - '0'), kLargestNumber);
    return number;
  }

  std::optional<unsigned> takePosition() {
    const std::size_t start = at_;
    if (const std::uint64_t number = takeNumber().value_or(0); number != 0 && take("$")) return number - 1;
    at_ = start;
    return std::nullopt;
  }

  Length takeLength() {
    if (take("h")) return {static_cast<std::uint8_t>(take("h") ? 1 : 2)};
    if (take("l")) return {8, true, take("l")};
    if (take("Lq")) return {8, false, true};
    if (take("jzZt")) return {8, true};
    if (!take("w")) return {};
    const bool isFast = take("f");
    const std::uint64_t bits = takeNumber().value_or(0);
    return {static_cast<std::uint8_t>(isFast && bits > 8 ? 8 : bits / 8)};
  }

  void add(Want want, std::optional<unsigned> position) {
    want.argument = position ? *position : next_++;
    wants_[count_++] = want;
  }

  static constexpr ValueType integer(std::uint8_t size) { return {ValueClass::Integer, size}; }
  static constexpr ValueType character(bool isWide) { return integer(isWide ? sizeof(wchar_t) : 1); }

  void readPrint() {
    const std::optional<unsigned> position = takePosition();
    while (take("-+ #0'I")) continue;
    Want want{.type = {}, .units = {}};
    if (take("*")) {
      add({.use = Use::Width, .type = integer(4), .units = {}}, takePosition());
    } else {
      want.width = takeNumber().value_or(0);
    }
    if (take(".")) {
      if (take("*")) {
        add({.use = Use::Precision, .type = integer(4), .units = {}}, takePosition());
      } else {
        want.units = takeNumber().value_or(0);
      }
    }
    const Length length = takeLength();
    if (take("%m")) return;
    if (take("diouxXbB")) {
      want.type = integer(std::max<std::uint8_t>(length.size, 4));
    } else if (take("cC")) {
      want.type = integer(4);
    } else if (take("eEfFgGaA")) {
      want.type = {ValueClass::Floating, static_cast<std::uint8_t>(length.isLongDouble ? 16 : 8)};
    } else if (take("p")) {
      want.type = {ValueClass::Pointer, 8};
    } else if (take("sS")) {
      want.use = Use::ReadsString;
      want.type = character(length.isLong || format_[at_ - 1] == 'S');
    } else if (take("n")) {
      want = {.use = Use::Writes, .type = integer(length.size), .units = 1};
    } else {
      want = unknown();
    }
    add(want, position);
  }

  Want unknown() {
    at_ = std::min(at_ + 1, format_.size());
    return {.use = Use::Unknown, .type = {}, .units = {}};
  }

  bool takeSet() {
    const std::size_t start = at_;
    if (!take("[")) return false;
    take("^");
    const std::size_t close = format_.find(Char{']'}, at_ + 1);
    at_ = close != format_.npos ? close + 1 : start;
    return close != format_.npos;
  }

  void readScan() {
    const std::optional<unsigned> position = takePosition();
    bool isSuppressed = false;
    while (take("*'I")) isSuppressed |= format_[at_ - 1] == '*';
    const std::uint64_t width = takeNumber().value_or(0);
    const bool allocates = take("m");
    const Length length = takeLength();
    if (take("%")) return;
    Want want{.use = Use::Writes, .type = integer(length.size), .units = 1};
    const bool isWide = length.isLong || (at_ < format_.size() && (format_[at_] == 'C' || format_[at_] == 'S'));
    if (take("cC")) {
      want = {.use = Use::Writes, .type = character(isWide), .units = std::max<std::uint64_t>(width, 1)};
    } else if (take("sS") || takeSet()) {
      want = {.use = Use::WritesString, .type = character(isWide), .units = width != 0 ? width + 1 : 0};
    } else if (take("eEfFgGaA")) {
      want.type = {ValueClass::Floating, length.isLongDouble ? std::uint8_t{16} : length.size};
      // Before C99, `a` here meant what `m` does now.
      if (format_[at_ - 1] == 'a' && take("sS[")) want.type = {ValueClass::Other, 4};
    } else if (take("p")) {
      want.type = {ValueClass::Pointer, 8};
    } else if (take("n")) {
      want.isCounted = false;
    } else if (!take("diouxXb")) {
      add(unknown(), position);
      return;
    }
    if (allocates) want = {.use = Use::Writes, .type = {ValueClass::Pointer, 8}, .units = 1};
    if (!isSuppressed) add(want, position);
  }

  std::basic_string_view<Char> format_;
  bool scans_;
  std::size_t at_ = 0;
  unsigned next_ = 0;
  Want wants_[3];  // of the conversion at hand
  unsigned count_ = 0;
};

}  // namespace belay::abi
