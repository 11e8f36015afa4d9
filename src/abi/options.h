// The run-time options: one table, and the parser of `name=value` lists that the runtime and the tool share.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "abi/kinds.h"

namespace belay::abi {

inline constexpr char kSettingsFile[] = "belay.toml";

enum class OptionType : std::uint8_t { Flag, Number, Kinds, Path };

// OPTION(member, name, type, default, largest value, meaning)
#define BELAY_OPTIONS(OPTION)                                                                                \
  OPTION(halt, "halt", Flag, 0, 1, "stop the program at its first finding")                                  \
  OPTION(exitCode, "exit_code", Number, 23, 255, "the exit status of a run with findings that would exit 0") \
  OPTION(disabled, "disable", Kinds, 0, 0, "kinds of finding not to report, joined by +")                    \
  OPTION(watchLeaks, "watch_leaks", Flag, 1, 1, "look for leaks while the program runs, from a thread")      \
  OPTION(listReachable, "list_reachable", Flag, 0, 1, "at exit, list the blocks that are still reachable")   \
  OPTION(notes, "notes", Flag, 1, 1, "say so where the heap cannot be checked")                              \
  OPTION(profileHeap, "profile_heap", Flag, 1, 1, "with results, keep a profile of the heap too")            \
  OPTION(                                                                                                    \
      historyDepth, "history_depth", Number, 0, 64,                                                          \
      "calls kept for each allocation and release; 0 means 6, 16 once unoptimised code is loaded, or 32 in a profile")

struct Options {
#define BELAY_OPTION(member, name, type, initial, largest, meaning) std::uint32_t member = initial;
  BELAY_OPTIONS(BELAY_OPTION)
#undef BELAY_OPTION
  std::string_view results, config;  ///< They point into the text that was parsed.

  bool operator==(const Options&) const = default;
};

struct OptionInfo {
  std::uint32_t Options::* member;
  std::string_view name;
  OptionType type;
  std::uint32_t largest;
  std::string_view meaning;
  std::string_view Options::* path = nullptr;  ///< In place of `member`.
};

inline constexpr std::array kOptions{
#define BELAY_OPTION(member, name, type, initial, largest, meaning) \
  OptionInfo{&Options::member, name, OptionType::type, largest, meaning},
    BELAY_OPTIONS(BELAY_OPTION)
#undef BELAY_OPTION
        OptionInfo{nullptr, "results", OptionType::Path, 0, "a folder to store findings in, for belay report",
                   &Options::results},
    OptionInfo{nullptr, "config", OptionType::Path, 0, "the file to read in place of ./belay.toml", &Options::config},
};

/// A setting that was refused. `option` is null where the name is unknown.
struct OptionError {
  std::string_view name;
  std::string_view value;
  const OptionInfo* option;
};

/// Removes and returns what precedes the first of `separators`, and drops that separator.
constexpr std::string_view takeField(std::string_view& text, std::string_view separators) {
  const std::size_t length = std::min(text.find_first_of(separators), text.size());
  const std::string_view field(text.data(), length);
  text.remove_prefix(std::min(length + 1, text.size()));
  return field;
}

inline std::optional<std::uint32_t> parseOptionValue(const OptionInfo& option, std::string_view text) {
  std::uint32_t value = 0;
  switch (option.type) {
    case OptionType::Flag:
      if (text == "true" || text == "1") return 1;
      if (text == "false" || text == "0") return 0;
      return std::nullopt;
    case OptionType::Number: {
      const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
      if (error != std::errc{} || end != text.end() || value > option.largest) return std::nullopt;
      return value;
    }
    case OptionType::Kinds:
      while (!text.empty()) {
        const std::optional<Kind> kind = kindNamed(takeField(text, "+"));
        if (!kind) return std::nullopt;
        value |= bitOf(*kind);
      }
      return value;
    case OptionType::Path: break;
  }
  return std::nullopt;
}

inline std::optional<OptionError> setOption(Options& options, std::string_view name, std::string_view value) {
  for (const OptionInfo& option : kOptions) {
    if (option.name != name) continue;
    if (option.type == OptionType::Path) {
      options.*option.path = value;
      return std::nullopt;
    }
    const std::optional<std::uint32_t> parsed = parseOptionValue(option, value);
    if (!parsed) return OptionError{name, value, &option};
    options.*option.member = *parsed;
    return std::nullopt;
  }
  return OptionError{name, value, nullptr};
}

inline constexpr std::string_view kSeparators = ":, \t\r\n";

/// A path may be in quotes. Without them it keeps the spaces and commas that no other setting follows.
constexpr std::string_view takePath(std::string_view& text) {
  if (text.starts_with('"') || text.starts_with('\'')) {
    const std::string_view quote(text.data(), 1);
    text.remove_prefix(1);
    return takeField(text, quote);
  }
  const char* const start = text.data();
  std::size_t length = takeField(text, kSeparators).size();
  while (!text.empty() && std::string_view(" ,").contains(*std::prev(text.data()))) {
    std::string_view rest = text;
    const std::string_view word = takeField(rest, kSeparators);
    if (word.contains('=')) break;
    if (!word.empty()) length = word.data() + word.size() - start;
    text = rest;
  }
  return {start, length};
}

/// Applies settings separated by colons, commas or white space, up to the first wrong one.
inline std::optional<OptionError> parseOptions(Options& options, std::string_view text) {
  while (!text.empty()) {
    std::string_view rest = text;
    std::string_view value = takeField(text, kSeparators);
    if (value.empty()) continue;
    const bool hasValue = value.contains('=');
    const std::string_view name = takeField(value, "=");
    const auto* option = std::ranges::find(kOptions, name, &OptionInfo::name);
    if (option != kOptions.end() && option->type == OptionType::Path) {
      if (!hasValue) return OptionError{name, value, option};
      rest.remove_prefix(name.size() + 1);
      value = takePath(rest);
      text = rest;
    }
    if (auto error = setOption(options, name, value)) return error;
  }
  return std::nullopt;
}

/// Writes what is wrong and what would be right to `out`, which takes string views and numbers by `<<`.
template <typename Out>
void describe(const OptionError& error, Out& out) {
  const auto listNames = [&out](const auto& table) {
    for (const auto& row : table) out << (&row == table.data() ? "" : ", ") << row.name;
  };
  if (error.option == nullptr) {
    out << "unknown option '" << error.name << "'; the options are ";
    listNames(kOptions);
    return;
  }
  out << "'" << error.value << "' is not a value of " << error.name << ", which takes ";
  switch (error.option->type) {
    case OptionType::Flag: out << "true or false"; break;
    case OptionType::Number: out << "a number from 0 to " << error.option->largest; break;
    case OptionType::Path: out << "a path"; break;
    case OptionType::Kinds:
      out << "kinds joined by +: ";
      listNames(kKinds);
      break;
  }
}

}  // namespace belay::abi
