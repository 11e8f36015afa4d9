// Reads and writes our structures as JSON whose strings are bytes; see docs/finding-record.md.
//
// A structure lists its members once, in a function `fields(structure, field)`. An enumeration has `namesOf`.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

#include <concepts>

namespace belay::tool {

/// Each `read` fills its second argument, or else reports to `path` and returns false.
struct JsonReader {
  using Path = llvm::json::Path;
  using Value = llvm::json::Value;

  const llvm::json::Object& object;
  mutable Path here;

  template <typename T>
  bool operator()(llvm::StringLiteral name, T& out) const {
    const Value* member = object.get(name);
    return member == nullptr || read(*member, out, here.field(name));
  }

  template <typename T>
  bool required(llvm::StringLiteral name, T& out) const {
    return object.get(name) != nullptr ? (*this)(name, out) : fail(here.field(name), "missing value");
  }

  [[nodiscard]] bool version(std::uint32_t known) const {
    std::uint32_t found = 0;
    return required("version", found) &&
           (found == known || fail(here.field("version"), "made by another version of Belay"));
  }

  static bool fail(Path path, llvm::StringLiteral message) {
    path.report(message);
    return false;
  }

  static bool read(const Value& value, bool& out, Path path) { return fromJSON(value, out, path); }

  template <std::integral T>
  static bool read(const Value& value, T& out, Path path) {
    std::int64_t number = 0;
    const bool valid = fromJSON(value, number, path);
    out = static_cast<T>(number);
    return valid;
  }

  // The JSON parser has turned each escaped byte from 0x80 up into two bytes of UTF-8.
  static bool read(const Value& value, std::string& out, Path path) {
    if (!fromJSON(value, out, path)) return false;
    std::size_t length = 0;
    for (std::size_t i = 0; i < out.size(); ++i) {
      const auto lead = static_cast<unsigned char>(out[i]);
      out[length++] = lead == 0xc2 || lead == 0xc3 ? static_cast<char>((lead << 6) | (out[++i] & 0x3f)) : out[i];
    }
    out.resize(length);
    return true;
  }

  template <typename T>
    requires std::is_enum_v<T>
  static bool read(const Value& value, T& out, Path path) {
    const auto names = namesOf(T{});
    const auto found = llvm::find(names, std::string_view(value.getAsString().value_or("?")));
    if (found == names.end()) return fail(path, "unknown name");
    out = static_cast<T>(std::distance(names.begin(), found));
    return true;
  }

  template <typename T>
  static bool read(const Value& value, std::optional<T>& out, Path path) {
    return read(value, out.emplace(), path);
  }

  template <typename T>
  static bool read(const Value& value, std::vector<T>& out, Path path) {
    const llvm::json::Array* elements = value.getAsArray();
    if (elements == nullptr) return fail(path, "expected an array");
    out.reserve(elements->size());
    for (const Value& element : *elements) {
      const Path elementPath = path.index(out.size());
      if (!read(element, out.emplace_back(), elementPath)) return false;
    }
    return true;
  }

  template <typename T>
    requires std::is_class_v<T>
  static bool read(const Value& value, T& out, Path path) {
    const llvm::json::Object* members = value.getAsObject();
    return members != nullptr ? fields(out, JsonReader{*members, path}) : fail(path, "expected an object");
  }
};

/// Leaves out the members that are empty or zero.
struct JsonWriter {
  llvm::json::OStream& out;

  template <typename T>
  bool operator()(llvm::StringLiteral name, T& value) const {
    if constexpr (requires { value.empty(); }) {
      return value.empty() || required(name, value);
    } else if constexpr (requires { value.has_value(); }) {
      return !value || required(name, *value);
    } else {
      return value == T{} || required(name, value);
    }
  }

  template <typename T>
  bool required(llvm::StringLiteral name, T& value) const {
    out.attributeBegin(name);
    write(value);
    out.attributeEnd();
    return true;
  }

  [[nodiscard]] bool version(std::uint32_t known) const { return required("version", known); }

  void write(std::string& bytes) const {
    std::string utf8;
    for (const unsigned char byte : bytes) {
      if (byte >= 0x80) utf8 += static_cast<char>(0xc0 | (byte >> 6));
      utf8 += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
    }
    out.value(llvm::StringRef(utf8));
  }

  template <typename T>
  void write(T& value) const {
    if constexpr (std::same_as<T, bool>) {
      out.value(value);
    } else if constexpr (std::integral<T>) {
      out.value(static_cast<std::int64_t>(value));
    } else if constexpr (std::is_enum_v<T>) {
      out.value(llvm::StringRef(*std::next(namesOf(T{}).begin(), llvm::to_underlying(value))));
    } else if constexpr (requires { value.begin(); }) {
      out.array([&] {
        for (auto& element : value) write(element);
      });
    } else {
      out.object([&] { fields(value, *this); });
    }
  }
};

/// An error names the member at fault, starting from `name`.
template <typename T>
llvm::Expected<T> fromJson(llvm::StringRef json, llvm::StringRef name) {
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(json);
  if (!value) return value.takeError();
  llvm::json::Path::Root root(name);
  T result;
  if (!JsonReader::read(*value, result, root)) return root.getError();
  return result;
}

/// On one line.
template <typename T>
std::string toJson(T value) {
  std::string json;
  llvm::raw_string_ostream text(json);
  llvm::json::OStream out(text);
  JsonWriter{out}.write(value);
  return json;
}

}  // namespace belay::tool
