// Holds the printf and scanf families to the arguments that were really passed, and checks what those point to.
#include <printf.h>

#include <cstdio>
#include <cwchar>
#include <tuple>
#include <utility>

#include "abi/entry_points.h"
#include "abi/formats.h"
#include "runtime/checks/argument_lists.h"
#include "runtime/checks/bad_formats.h"
#include "runtime/checks/unset_uses.h"
#include "runtime/findings/report.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {
namespace {

using abi::Want;
using Use = Want::Use;

constexpr abi::ValueType kPointer{abi::ValueClass::Pointer, sizeof(Address)};

std::uint64_t lengthOf(Address string, unsigned unit, std::uint64_t limit) {
  return unit == 1 ? strnlen(at<char>(string), limit) : wcsnlen(at<wchar_t>(string), limit);
}

/// A program may add conversions and modifiers of its own to `printf`.
template <typename Char>
bool isRegistered(std::basic_string_view<Char> conversion) {
  char narrow[24] = "%";
  for (std::size_t index = 1; index + 1 < sizeof narrow && index < conversion.size() && conversion[index] != '%';
       ++index) {
    narrow[index] = conversion[index] != '*' ? static_cast<char>(conversion[index]) : '1';
  }
  return parse_printf_format(narrow, 0, nullptr) != 0;
}

template <typename Char>
class FormatChecker {
 public:
  /// The format has its terminator.
  FormatChecker(Deed& deed, ArgumentList& arguments)
      : deed_(deed), arguments_(arguments), format_(at<const Char>(deed.other.value)), longest_(format_.size()) {}

  /// Returns whether the call may go ahead.
  bool check() {
    bool isSound = true;
    forEachWant([&](const Want& want) {
      if (!isSound) {
        proceeds_ &= !want.followsPointer();
      } else if (const std::optional<Operand> operand = fetch(want)) {
        checkArgument(want, *operand);
      } else {
        isSound = false;
        longest_ = kUnlimited;
        if (!reportMisfit(want)) return false;
        proceeds_ &= !want.followsPointer();
      }
      return true;
    });
    return deed_.action == Action::PrintTo && !deed_.buffer.isAbsent() ? checkDestination() : proceeds_;
  }

  void noteScanned(std::int64_t assigned) {
    forEachWant([&](const Want& want) {
      std::optional<Operand> operand = fetch(want);
      assigned -= want.isCounted ? 1 : 0;
      if (!operand || assigned < 0) return false;
      const std::uint64_t unit = want.type.size;
      const std::uint64_t room = std::min(roomOf(*operand), kUnlimited);
      std::uint64_t size = *want.units * unit;
      if (want.use == Use::WritesString && room != 0) {
        size = (lengthOf(operand->value, unit, room / unit) + 1) * unit;
        if (size > room) reportOverrun(about(*operand), *operand, size, true, "input");
      }
      if (checksUnset(*deed_.site)) markSet(operand->value, std::min(size, room));
      return true;
    });
  }

 private:
  template <typename Visit>
  void forEachWant(Visit visit) const {
    abi::FormatReader<Char>(format_, deed_.action == Action::Scan).forEach(visit);
  }

  /// Nothing if it does not fit, or cannot be found.
  std::optional<Operand> fetch(const Want& want) {
    const auto passed = arguments_.passed();
    if (want.use == Use::Unknown ||
        (passed && want.argument < passed->size() && !fits(want, (*passed)[want.argument]))) {
      return std::nullopt;
    }
    return arguments_.fetch(want.argument, want.followsPointer() ? kPointer : want.type);
  }

  /// Returns whether there was something to report.
  [[gnu::cold]] bool reportMisfit(const Want& want) {
    const auto passed = arguments_.passed();
    const bool isFault =
        want.use == Use::Unknown
            ? deed_.action == Action::Scan || !isRegistered<Char>({format_.begin() + want.start, format_.end()})
            : passed && (want.argument >= passed->size() || !fits(want, (*passed)[want.argument]));
    if (!isFault || isTurnedOff(Kind::BadFormat, true) ||
        (deed_.site->scope.get()->disabledKinds & abi::bitOf(Kind::BadFormat)) != 0) {
      return false;
    }
    char conversion[24] = {};
    for (std::size_t index = 0; index + 1 < sizeof conversion && want.start + index < want.end; ++index) {
      const Char letter = format_[want.start + index];
      conversion[index] = letter >= ' ' && letter <= '~' ? static_cast<char>(letter) : '?';
    }
    reportBadFormat(about({}), conversion, want, passed.value_or(std::span<const abi::Passed>()));
    return true;
  }

  [[nodiscard]] Deed about(const Operand& operand) const {
    return {.site = deed_.site,
            .action = Action::ReadString,
            .unit = 1,
            .buffer = operand,
            .frame = deed_.frame,
            .passedAt = arguments_.passedAt()};
  }

  void checkArgument(const Want& want, Operand operand) {
    const auto number = static_cast<std::int32_t>(operand.value);
    switch (want.use) {
      case Use::Width: longest_ += std::abs(std::int64_t{number}); return;
      case Use::Precision: precision_ = number >= 0 ? std::optional<std::uint64_t>(number) : std::nullopt; return;
      case Use::ReadsString: checkString(want, operand, precision_ ? precision_ : want.units); break;
      case Use::Writes:
      case Use::WritesString:
        if (const std::uint64_t size = std::max<std::uint64_t>(*want.units, 1) * want.type.size;
            size > roomOf(operand)) {
          reportOverrun(about(operand), operand, size, true);
          proceeds_ = false;
        } else if (deed_.action != Action::Scan && checksUnset(*deed_.site)) {
          markSet(operand.value, size);
        }
        break;
      default:
        // Each digit may have a separator, and a locale may have digits of several bytes.
        longest_ += 8 * (precision_.value_or(want.units.value_or(0)) +
                         (want.type.kind == abi::ValueClass::Floating ? 5000 : 4 * want.type.size));
    }
    longest_ += want.width;
    precision_.reset();
  }

  void checkString(const Want& want, Operand operand, std::optional<std::uint64_t> precision) {
    Deed string = about(operand);
    string.unit = want.type.size;
    // The precision counts bytes of output, of which one wide character may make several.
    if (precision) string.count = string.unit > sizeof(Char) ? *precision / MB_CUR_MAX : *precision;
    checkStringCall(string);
    if (deed_.action != Action::PrintTo) return;
    const std::uint64_t room = std::min(readableRoomOf(operand), kUnlimited) / string.unit;
    const std::uint64_t length = room != 0 ? lengthOf(operand.value, string.unit, std::min(room, string.count)) : 0;
    longest_ += length < room ? std::max(length * (string.unit == 1 ? 1 : MB_LEN_MAX), precision.value_or(0))
                              : kUnlimited / 4096;
    // Whatever is printed, the buffer's first unit is written; the rest is, if the string is.
    const Address to = deed_.buffer.value;
    const Range shared = Range{to, to + std::min(deed_.count, length + 1) * sizeof(Char)}.within(
        {operand.value, operand.value + std::min(length + 1, string.count) * string.unit});
    if (!shared.empty() && room != 0) reportOverlap(deed_, shared);
  }

  /// Where it has room for `room` units; with none, it only counts.
  int print(std::uint64_t room) const {
    const std::tuple context{room != 0 ? at<Char>(deed_.buffer.value) : nullptr, room, format_.data()};
    const int savedErrno = errno;
    const int length = arguments_.withList(
        [](VariadicCursor& cursor, const void* pointer) {
          const auto [to, size, format] = *static_cast<decltype(&context)>(pointer);
          va_list& list = *at<va_list>(addressOf(&cursor));
          if constexpr (sizeof(Char) == 1) {
            return vsnprintf(to, size, format, list);  // NOLINT(clang-analyzer-*)
          } else {
            return vswprintf(to, size, format, list);  // NOLINT(clang-analyzer-*)
          }
        },
        &context);
    errno = savedErrno;
    return length;
  }

  bool checkDestination() {
    if (deed_.count == 0) return proceeds_;
    const std::uint64_t room = std::min(roomOf(deed_.buffer) / sizeof(Char), kUnlimited);
    const bool statesCapacity = deed_.count != kUnlimited;
    bool fits = room == kUnlimited || (statesCapacity ? deed_.count <= room : longest_ < room);
    if (!fits && statesCapacity) {
      reportOverrun(deed_, deed_.buffer, std::min(deed_.count, UINT64_MAX / sizeof(Char)) * sizeof(Char), true);
    }
    const int length = !fits && proceeds_ && sizeof(Char) == 1 ? print(0) : -1;
    if (length >= 0 && std::cmp_less(length, room)) return true;
    if (length >= 0 && !statesCapacity) reportOverrun(deed_, deed_.buffer, length + 1, true);
    if (proceeds_ && (fits || (length < 0 && !statesCapacity))) return true;
    if (room == 0) return false;
    *at<Char>(deed_.buffer.value) = 0;
    if (proceeds_) print(room);
    markSet(deed_.buffer.value, (lengthOf(deed_.buffer.value, sizeof(Char), room - 1) + 1) * sizeof(Char));
    return false;
  }

  Deed& deed_;
  ArgumentList& arguments_;
  std::basic_string_view<Char> format_;
  std::uint64_t longest_;  // what is printed has no more units than this
  std::optional<std::uint64_t> precision_;
  bool proceeds_ = true;
};

bool checkFormatCall(Deed& deed, ArgumentList& arguments) {
  if (deed.other.isAbsent()) return true;
  Deed format{
      .site = deed.site, .action = Action::ReadString, .unit = deed.unit, .buffer = deed.other, .frame = deed.frame};
  checkStringCall(format);
  const std::uint64_t room = std::min(readableRoomOf(deed.other), kUnlimited) / deed.unit;
  if (room == 0 || lengthOf(deed.other.value, deed.unit, room) == room) return false;
  return deed.unit == 1 ? FormatChecker<char>(deed, arguments).check()
                        : FormatChecker<wchar_t>(deed, arguments).check();
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

std::uint32_t belay_format(const Call* call, Address buffer, Address format, std::uint64_t capacity, Address arguments,
                           Provenance ofBuffer, Provenance ofFormat) {
  Deed deed{&call->site,
            call->action,
            call->unit,
            {&call->buffer, buffer, ofBuffer},
            {&call->other, format, ofFormat},
            capacity,
            0,
            BELAY_FRAME()};
  ArgumentList list(*call, arguments);
  const bool proceeds = checkFormatCall(deed, list);
  list.wipe();
  return proceeds ? 1 : 0;
}

// glibc reads a copy of a `va_list`, so it is still where it was before the call.
void belay_scanned(const Call* call, Address format, std::int64_t result, Address arguments) {
  Deed deed{.site = &call->site,
            .action = call->action,
            .unit = call->unit,
            .other = {&call->other, format, recordAt(format).provenance()},
            .frame = BELAY_FRAME()};
  ArgumentList list(*call, arguments);
  if (roomOf(deed.other) != 0) {
    result = std::max<std::int64_t>(result, 0);
    call->unit == 1 ? FormatChecker<char>(deed, list).noteScanned(result)
                    : FormatChecker<wchar_t>(deed, list).noteScanned(result);
  }
  list.wipe();
}

}  // namespace belay::abi
