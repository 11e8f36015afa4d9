// Writes JSON whose strings are bytes: each one from 0x80 up becomes the code point of that number.
#pragma once

#include <optional>

#include "runtime/platform/text.h"

namespace belay::runtime {

class JsonWriter {
 public:
  explicit JsonWriter(Text& out) : out_(out) {}

  /// An empty `name` writes an element of a list, or the top-level value.
  template <typename Body>
  void object(std::string_view name, Body body) {
    nest(name, '{', body, '}');
  }

  template <typename Body>
  void list(std::string_view name, Body body) {
    nest(name, '[', body, ']');
  }

  /// Leaves out an empty string.
  void string(std::string_view name, std::string_view value) {
    if (value.empty()) return;
    begin(name);
    out_ << '"';
    for (const unsigned char byte : value) {
      if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\') {
        constexpr std::string_view kDigits = "0123456789abcdef";
        out_ << "\\u00" << kDigits[byte / 16] << kDigits[byte % 16];
      } else {
        out_ << static_cast<char>(byte);
      }
    }
    out_ << '"';
  }

  void string(std::string_view name, const char* value) {
    string(name, std::string_view(value != nullptr ? value : ""));
  }

  void number(std::string_view name, std::uint64_t value) { begin(name) << static_cast<std::int64_t>(value); }

  template <typename T>
  void number(std::string_view name, const std::optional<T>& value) {
    if (value) number(name, static_cast<std::uint64_t>(*value));
  }

  void flag(std::string_view name, bool value) { begin(name) << (value ? "true" : "false"); }

 private:
  Text& begin(std::string_view name) {
    if (!first_) out_ << ',';
    first_ = false;
    if (!name.empty()) out_ << '"' << name << "\":";
    return out_;
  }

  template <typename Body>
  void nest(std::string_view name, char open, Body body, char close) {
    begin(name) << open;
    first_ = true;
    body();
    first_ = false;
    out_ << close;
  }

  Text& out_;
  bool first_ = true;
};

}  // namespace belay::runtime
