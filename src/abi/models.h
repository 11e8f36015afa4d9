// What library functions do with their pointer arguments. A function with no model is merely unchecked.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace belay::abi {

enum class Action : std::uint8_t {
  None,
  // Ranges that the arguments state outright.
  Read,         ///< `count` units at `buffer`.
  Match,        ///< The same, but they matter only up to their first difference from those at `against`.
  Send,         ///< The same, out of the process.
  Write,        ///< `count` units at `buffer`.
  Receive,      ///< Up to that many; the result says how many.
  ReceiveLine,  ///< A string of up to that many, unless the result is null.
  Move,         ///< `count` units from `other` to `buffer`.
  Copy,         ///< The same, and they must not overlap.
  // The start of a `delete` expression that will run destructors.
  Destroy,
  DestroyArray,  ///< It reads the array's length, in front of `buffer`.
  // The same as `Send` and `Receive` for `count` of `struct iovec` at `buffer`, or for the `struct msghdr` there.
  SendParts,
  ReceiveParts,
  // Reads that end where the data says, or after `count` units if there is a count.
  ReadString,        ///< `buffer` to its terminator.
  ReadStringOrNull,  ///< The same, and null is allowed.
  Find,              ///< `buffer` to the first unit equal to `value`.
  FindInString,      ///< The same, or to the terminator.
  Span,              ///< `buffer` while its units are in the string `other`.
  SpanOthers,        ///< `buffer` while they are not.
  Search,            ///< `buffer` to the end of the first match of the string `other`.
  SearchFolded,      ///< The same, ignoring case.
  Compare,           ///< `buffer` and `other` to their first difference or terminator.
  CompareFolded,     ///< The same, ignoring case.
  // Copies from `other` to `buffer` that end where the data says.
  CopyString,
  CopyPadded,  ///< Writes all `count` units.
  CopyUntil,   ///< To the first unit equal to `value`.
  Append,
};

/// One thing that a function does. The members are argument indexes.
struct Effect {
  static constexpr int kNone = -1;

  Action action = Action::None;
  int buffer = kNone;
  int other = kNone;
  int count = kNone;
  int value = kNone;
  int factor = kNone;  ///< The size of the items that `count` and the result count, where an argument gives it.
  int against = kNone;

  [[nodiscard]] constexpr bool statesItsRange() const { return action <= Action::Copy; }
  [[nodiscard]] constexpr bool destroys() const { return action == Action::Destroy || action == Action::DestroyArray; }
  [[nodiscard]] constexpr bool hasParts() const {
    return action == Action::SendParts || action == Action::ReceiveParts;
  }
  [[nodiscard]] constexpr bool receives() const {
    return action == Action::Receive || action == Action::ReceiveLine || action == Action::ReceiveParts;
  }
  [[nodiscard]] constexpr bool endsAtTerminators() const {
    return action >= Action::ReadString && !writes() && action != Action::Find;
  }
  [[nodiscard]] constexpr bool writes() const {
    return (action >= Action::Write && action <= Action::Copy) || action >= Action::CopyString;
  }
};

struct Model {
  std::string_view name;
  std::uint8_t unit;  ///< The size of a character.
  std::array<Effect, 2> effects;
};

namespace models {

using enum Action;
inline constexpr std::uint8_t kNarrow = 1, kWide = 4;
inline constexpr int kNone = Effect::kNone;

using Effects = std::array<Effect, 2>;
inline constexpr Effects kCopy{{{Copy, 0, 1, 2}}};
inline constexpr Effects kMove{{{Move, 0, 1, 2}}};
inline constexpr Effects kFill{{{Write, 0, kNone, 2}}};
inline constexpr Effects kClear{{{Write, 0, kNone, 1}}};
inline constexpr Effects kCompareAll{{{.action = Match, .buffer = 0, .count = 2, .against = 1},
                                      {.action = Match, .buffer = 1, .count = 2, .against = 0}}};
inline constexpr Effects kSend{{{Send, 1, kNone, 2}}};
inline constexpr Effects kReceive{{{Receive, 1, kNone, 2}}};
inline constexpr Effects kSendParts{{{SendParts, 1, kNone, 2}}};
inline constexpr Effects kReceiveParts{{{ReceiveParts, 1, kNone, 2}}};
inline constexpr Effects kSendItems{{{.action = Send, .buffer = 0, .count = 2, .factor = 1}}};
inline constexpr Effects kReceiveItems{{{.action = Receive, .buffer = 0, .count = 2, .factor = 1}}};
inline constexpr Effects kReceiveLine{{{ReceiveLine, 0, kNone, 1}}};
inline constexpr Effects kFind{{{Find, 0, kNone, 2, 1}}};
inline constexpr Effects kString{{{ReadString, 0}}};
inline constexpr Effects kLimitedString{{{ReadString, 0, kNone, 1}}};
inline constexpr Effects kTwoStrings{{{ReadString, 0}, {ReadString, 1}}};
inline constexpr Effects kFindInString{{{FindInString, 0, kNone, kNone, 1}}};
inline constexpr Effects kSpan{{{Span, 0, 1}}};
inline constexpr Effects kSpanOthers{{{SpanOthers, 0, 1}}};
inline constexpr Effects kSearch{{{Search, 0, 1}}};
inline constexpr Effects kCompare{{{Compare, 0, 1}}};
inline constexpr Effects kCompareLimited{{{Compare, 0, 1, 2}}};
inline constexpr Effects kCompareFolded{{{CompareFolded, 0, 1}}};
inline constexpr Effects kCompareFoldedLimited{{{CompareFolded, 0, 1, 2}}};
inline constexpr Effects kCopyString{{{CopyString, 0, 1}}};
inline constexpr Effects kCopyPadded{{{CopyPadded, 0, 1, 2}}};
inline constexpr Effects kAppend{{{Append, 0, 1}}};
inline constexpr Effects kAppendLimited{{{Append, 0, 1, 2}}};
inline constexpr Effects kTokenise{{{ReadStringOrNull, 0}, {ReadString, 1}}};
inline constexpr Effects kTransform{{{ReadString, 1}, {Write, 0, kNone, 2}}};

/// A model also covers the fortified twin, `__NAME_chk`.
inline constexpr auto kModels = std::to_array<Model>({
    {"memcpy", kNarrow, kCopy},
    {"mempcpy", kNarrow, kCopy},
    {"memmove", kNarrow, kMove},
    {"bcopy", kNarrow, {{{Move, 1, 0, 2}}}},
    {"memset", kNarrow, kFill},
    {"bzero", kNarrow, kClear},
    {"explicit_bzero", kNarrow, kClear},
    {"memfrob", kNarrow, kClear},
    {"memcmp", kNarrow, kCompareAll},
    {"bcmp", kNarrow, kCompareAll},
    {"memrchr", kNarrow, {{{Read, 0, kNone, 2}}}},
    {"memmem", kNarrow, {{{Read, 0, kNone, 1}, {Read, 2, kNone, 3}}}},
    {"memchr", kNarrow, kFind},
    {"rawmemchr", kNarrow, {{{Find, 0, kNone, kNone, 1}}}},
    {"memccpy", kNarrow, {{{CopyUntil, 0, 1, 3, 2}}}},

    {"strlen", kNarrow, kString},
    {"strnlen", kNarrow, kLimitedString},
    {"strdup", kNarrow, kString},
    {"strndup", kNarrow, kLimitedString},
    {"strfry", kNarrow, kString},
    {"strchr", kNarrow, kFindInString},
    {"strchrnul", kNarrow, kFindInString},
    {"index", kNarrow, kFindInString},
    {"strrchr", kNarrow, kString},
    {"rindex", kNarrow, kString},
    {"strspn", kNarrow, kSpan},
    {"strcspn", kNarrow, kSpanOthers},
    {"strpbrk", kNarrow, kSpanOthers},
    {"strstr", kNarrow, kSearch},
    {"strcasestr", kNarrow, {{{SearchFolded, 0, 1}}}},
    {"strcmp", kNarrow, kCompare},
    {"strncmp", kNarrow, kCompareLimited},
    {"strcasecmp", kNarrow, kCompareFolded},
    {"strncasecmp", kNarrow, kCompareFoldedLimited},
    {"strcoll", kNarrow, kTwoStrings},
    {"strverscmp", kNarrow, kTwoStrings},
    {"strcpy", kNarrow, kCopyString},
    {"stpcpy", kNarrow, kCopyString},
    {"strncpy", kNarrow, kCopyPadded},
    {"stpncpy", kNarrow, kCopyPadded},
    {"strcat", kNarrow, kAppend},
    {"strncat", kNarrow, kAppendLimited},
    {"strtok", kNarrow, kTokenise},
    {"strtok_r", kNarrow, kTokenise},
    {"strsep", kNarrow, {{{ReadString, 1}}}},
    {"strxfrm", kNarrow, kTransform},

    {"read", kNarrow, kReceive},
    {"pread", kNarrow, kReceive},
    {"pread64", kNarrow, kReceive},
    {"recv", kNarrow, kReceive},
    {"recvfrom", kNarrow, kReceive},
    {"write", kNarrow, kSend},
    {"pwrite", kNarrow, kSend},
    {"pwrite64", kNarrow, kSend},
    {"send", kNarrow, kSend},
    {"sendto", kNarrow, kSend},
    {"readv", kNarrow, kReceiveParts},
    {"preadv", kNarrow, kReceiveParts},
    {"preadv64", kNarrow, kReceiveParts},
    {"preadv2", kNarrow, kReceiveParts},
    {"preadv64v2", kNarrow, kReceiveParts},
    {"writev", kNarrow, kSendParts},
    {"pwritev", kNarrow, kSendParts},
    {"pwritev64", kNarrow, kSendParts},
    {"pwritev2", kNarrow, kSendParts},
    {"pwritev64v2", kNarrow, kSendParts},
    {"recvmsg", kNarrow, {{{ReceiveParts, 1}}}},
    {"sendmsg", kNarrow, {{{SendParts, 1}}}},
    {"fread", kNarrow, kReceiveItems},
    {"fread_unlocked", kNarrow, kReceiveItems},
    {"fwrite", kNarrow, kSendItems},
    {"fwrite_unlocked", kNarrow, kSendItems},
    {"fgets", kNarrow, kReceiveLine},
    {"fgets_unlocked", kNarrow, kReceiveLine},
    {"puts", kNarrow, kString},
    {"fputs", kNarrow, kString},
    {"fputs_unlocked", kNarrow, kString},
    {"delete", kNarrow, {{{Destroy, 0}}}},
    {"delete[]", kNarrow, {{{DestroyArray, 0}}}},

    {"wmemcpy", kWide, kCopy},
    {"wmempcpy", kWide, kCopy},
    {"wmemmove", kWide, kMove},
    {"wmemset", kWide, kFill},
    {"wmemcmp", kWide, kCompareAll},
    {"wmemchr", kWide, kFind},
    {"wcslen", kWide, kString},
    {"wcsnlen", kWide, kLimitedString},
    {"wcsdup", kWide, kString},
    {"wcschr", kWide, kFindInString},
    {"wcsrchr", kWide, kString},
    {"wcsspn", kWide, kSpan},
    {"wcscspn", kWide, kSpanOthers},
    {"wcspbrk", kWide, kSpanOthers},
    {"wcsstr", kWide, kSearch},
    {"wcscmp", kWide, kCompare},
    {"wcsncmp", kWide, kCompareLimited},
    {"wcscasecmp", kWide, kCompareFolded},
    {"wcsncasecmp", kWide, kCompareFoldedLimited},
    {"wcscoll", kWide, kTwoStrings},
    {"wcscpy", kWide, kCopyString},
    {"wcpcpy", kWide, kCopyString},
    {"wcsncpy", kWide, kCopyPadded},
    {"wcpncpy", kWide, kCopyPadded},
    {"wcscat", kWide, kAppend},
    {"wcsncat", kWide, kAppendLimited},
    {"wcstok", kWide, kTokenise},
    {"wcsxfrm", kWide, kTransform},
});

}  // namespace models

using models::kModels;

/// The model of the function with this symbol or builtin name, or null.
constexpr const Model* modelNamed(std::string_view name) {
  const auto strip = [&name](std::string_view prefix, std::string_view suffix) {
    if (!name.starts_with(prefix) || !name.ends_with(suffix) || name.size() <= prefix.size() + suffix.size()) return;
    name.remove_prefix(prefix.size());
    name.remove_suffix(suffix.size());
  };
  strip("", ".inline");  // Clang's name for a header's inline wrapper
  strip("__builtin_", "");
  if (!name.starts_with("__fread") && !name.starts_with("__fgets")) strip("__", "_chk");  // those reorder the arguments
  for (const Model& model : kModels) {
    if (model.name == name) return &model;
  }
  return nullptr;
}

}  // namespace belay::abi
