// What library functions do with their arguments; docs/models.md gives the meaning of each part.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace belay::abi {

enum class Action : std::uint8_t {
  // Ranges of `size` units at `buffer`.
  Read,
  Match,  ///< They matter only up to their first difference from those at `other`.
  Send,
  Take,
  Write,
  Fill,
  Receive,
  WriteString,
  Move,  ///< From `other`.
  Copy,
  // Reads that end where the data says, or after `size` units if there is a size.
  Find,  ///< To the first unit equal to `value`.
  ReadString,
  ReadNumber,
  FindInString,
  Span,
  SpanOthers,
  Search,
  SearchFolded,
  Compare,
  CompareFolded,
  // Copies from `other` to `buffer` that end where the data says.
  CopyString,
  CopyPadded,
  CopyUntil,
  Append,
  // Lists of buffers.
  SendParts,
  ReceiveParts,
  SendMessage,
  ReceiveMessage,
  ReadStrings,
  ReadPolls,
  // The format is `other`, and `value` is the `va_list`, or `kRest`.
  Print,
  PrintTo,
  Scan,
  // Objects that must be alive.
  Use,
  Close,
  Destroy,       ///< The start of a `delete` expression that will run destructors.
  DestroyArray,  ///< It reads the array's length, in front of `buffer`.
  // The rest check no memory.
  Open,
  Allocate,
  Release,
  Within,
  Store,
};

constexpr bool isAmong(Action action, Action first, Action last) { return action >= first && action <= last; }
constexpr bool statesItsRange(Action action) { return action <= Action::Copy; }
constexpr bool endsAtTerminators(Action action) { return isAmong(action, Action::ReadString, Action::CompareFolded); }
constexpr bool copiesString(Action action) { return isAmong(action, Action::CopyString, Action::Append); }
constexpr bool copiesRange(Action action) { return isAmong(action, Action::Move, Action::Copy); }
constexpr bool hasParts(Action action) { return isAmong(action, Action::SendParts, Action::ReceiveMessage); }
constexpr bool takesFormat(Action action) { return isAmong(action, Action::Print, Action::Scan); }
constexpr bool needsLiveObject(Action action) { return isAmong(action, Action::Use, Action::DestroyArray); }
constexpr bool receivesParts(Action action) {
  return action == Action::ReceiveParts || action == Action::ReceiveMessage;
}
constexpr bool writes(Action action) {
  return isAmong(action, Action::Write, Action::Copy) || copiesString(action) || action == Action::PrintTo;
}

/// The size of a read that only the data ends.
inline constexpr std::uint64_t kUnlimited = PTRDIFF_MAX / 8;

struct Factor {
  enum class Kind : std::uint8_t { Number, Argument, IntAt, SizeAt };

  Kind kind = Kind::Number;
  std::uint64_t value = 0;  ///< The number, or the argument's index.
};

/// A list with room for a few.
template <typename T, unsigned kRoom>
struct Few {
  std::array<T, kRoom> items{};
  unsigned count = 0;

  /// Returns whether there was room.
  constexpr bool add(const T& item) {
    if (count == kRoom) return false;
    items[count++] = item;
    return true;
  }

  [[nodiscard]] constexpr const T* begin() const { return items.data(); }
  [[nodiscard]] constexpr const T* end() const { return items.data() + count; }
  [[nodiscard]] constexpr bool empty() const { return count == 0; }
};

/// One thing that a function does. `buffer`, `other` and `value` are argument indexes.
struct Effect {
  static constexpr int kNone = -1;
  static constexpr int kRest = -2;  ///< The arguments for `...`.

  Action action = Action::Read;
  std::uint8_t unit = 1;  ///< The size of a character.
  int buffer = kNone;
  int other = kNone;
  int value = kNone;
  bool bufferMayBeNull = false, otherMayBeNull = false;
  Few<Factor, 3> size;
  std::uint64_t offset = 0;  ///< Of the range, from `buffer`.
  std::int64_t low = 0, high = 0;

  /// The argument that is the whole of the size, or `kNone`.
  [[nodiscard]] constexpr int count() const {
    return size.count == 1 && size.items[0].kind == Factor::Kind::Argument ? static_cast<int>(size.items[0].value)
                                                                           : kNone;
  }
};

/// The result that shows that a call has failed.
enum class Failure : std::uint8_t { Never, Negative, Null, Zero, Nonzero, MinusOne, Short };

/// What the effects take a parameter to be.
enum class Role : std::uint8_t { Any, Pointer, Integer, Handle };

struct Model {
  std::string_view name;  ///< As reports give it.
  Few<Role, 16> parameters;
  bool isVariadic = false;
  Few<Effect, 16> effects;
  Failure failure = Failure::Never;
  bool keeps = false, hides = false, waits = false, exits = false;
  bool isBuiltIn = false;

  /// The first effect whose action is wanted, or null.
  template <typename IsWanted>
  [[nodiscard]] constexpr const Effect* find(IsWanted isWanted) const {
    const Effect* found = std::ranges::find_if(effects, isWanted, &Effect::action);
    return found != effects.end() ? found : nullptr;
  }

  [[nodiscard]] constexpr const Effect* find(Action action) const {
    return find([action](Action each) { return each == action; });
  }

  /// The effect that overwrites a whole range of bytes whatever happens, as `memset` and `memcpy` do, or null.
  [[nodiscard]] constexpr const Effect* bulkWrite() const {
    const Effect* effect = find([](Action action) { return action == Action::Fill || copiesRange(action); });
    return effect != nullptr && failure == Failure::Never && effect->count() != Effect::kNone &&
                   !effect->bufferMayBeNull
               ? effect
               : nullptr;
  }

  /// Whether the effect is about this argument.
  [[nodiscard]] constexpr bool concerns(const Effect& effect, unsigned argument) const {
    const int index = isVariadic && argument >= parameters.count ? Effect::kRest : static_cast<int>(argument);
    return effect.buffer == index || effect.other == index || effect.value == index;
  }
};

}  // namespace belay::abi
