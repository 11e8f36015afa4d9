// Text built in a buffer that the caller provides. What does not fit is dropped.
#pragma once

#include <charconv>
#include <concepts>
#include <cstring>
#include <span>
#include <string_view>

#include "runtime/platform/system.h"

namespace belay::runtime {

struct Hex {
  std::uint64_t value;
};

/// Hexadecimal, with no prefix.
struct Digits {
  std::uint64_t value;
};

class Text {
 public:
  explicit Text(std::span<char> buffer) : buffer_(buffer) { buffer_[0] = 0; }

  Text& operator<<(std::string_view text) {
    const std::size_t length = std::min(text.size(), buffer_.size() - 1 - length_);
    std::copy_n(text.data(), length, buffer_.data() + length_);
    length_ += length;
    buffer_[length_] = 0;
    return *this;
  }

  Text& operator<<(char character) { return *this << std::string_view(&character, 1); }
  Text& operator<<(std::integral auto number) { return append(number, 10); }
  Text& operator<<(Digits number) { return append(number.value, 16); }
  Text& operator<<(Hex number) { return (*this << "0x").append(number.value, 16); }

  [[nodiscard]] std::string_view view() const { return {buffer_.data(), length_}; }
  [[nodiscard]] const char* terminated() const { return buffer_.data(); }

 private:
  Text& append(std::integral auto number, int base) {
    char digits[24];
    return *this << std::string_view(digits, std::to_chars(digits, digits + sizeof digits, number, base).ptr);
  }

  std::span<char> buffer_;
  std::size_t length_ = 0;
};

/// Prints "belay: " and the parts as one line, and ends the process.
template <typename... Parts>
[[noreturn, gnu::cold]] void die(const Parts&... parts) {
  char buffer[512];
  Text text(buffer);
  ((text << "belay: ") << ... << parts) << '\n';
  printError(text.view());
  exitNow(1);
}

/// Parses the number at the front of `text` and removes it; 0 if there is none.
inline std::uint64_t takeNumber(std::string_view& text, int base) {
  std::uint64_t value = 0;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), value, base).ptr - text.begin());
  return value;
}

}  // namespace belay::runtime
