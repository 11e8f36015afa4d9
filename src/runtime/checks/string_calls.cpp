// Checks the ranges and strings of a modelled call. Each buffer is held to its pointer's own block, or to the array
// member that the argument names.
#include <bitset>
#include <cctype>
#include <cstring>
#include <cwchar>
#include <cwctype>
#include <utility>

#include "runtime/checks/deed.h"
#include "runtime/checks/short_strings.h"
#include "runtime/checks/unset_uses.h"
#include "runtime/unset/settle.h"

namespace belay::runtime {
namespace {

std::uint64_t findUnit(const char* text, char unit, std::uint64_t limit) {
  const void* found = std::memchr(text, unit, limit);
  return found != nullptr ? static_cast<const char*>(found) - text : limit;
}

std::uint64_t findUnit(const wchar_t* text, wchar_t unit, std::uint64_t limit) {
  return std::find(text, text + limit, unit) - text;
}

/// Whether reading a string cannot leave the `room` units there, as far as one look tells.
template <typename Unit>
bool isSafeString(const Unit* units, std::uint64_t room, std::uint64_t limit) {
  // The last unit of a large block may be on a page that the program has not touched, or has protected.
  return limit <= room || room >= kUnlimited ||
         (room != 0 && (addressOf(units) ^ addressOf(units + room - 1)) < kPageSize && units[room - 1] == 0);
}

/// The quick answer for most calls that only read narrow strings.
[[gnu::always_inline]] inline bool isPlainlySafe(const Operand& operand, std::uint64_t limit) {
  if (operand.isAbsent()) return true;
  const auto number = static_cast<std::uint64_t>(operand.provenance);
  return (number & abi::kStray) == 0 && operand.argument->memberSize == 0 && Record(number).admits(operand.value, 1) &&
         isSafeString(at<char>(operand.value), Record(number).end() - operand.value, limit);
}

int fold(char unit) { return std::tolower(static_cast<unsigned char>(unit)); }
int fold(wchar_t unit) { return static_cast<int>(std::towlower(unit)); }

template <typename Unit>
class CallChecker {
 public:
  explicit CallChecker(Deed& deed) : deed_(deed), limit_(deed.count) {}

  /// Reports the first unset unit that the call would read. Each round cuts the buffers short, at their first unset
  /// unit or at the end of a window, and sees whether the read overruns. The window keeps the work in proportion.
  [[gnu::noinline]] void checkSet() {
    for (window_ = kSmallRange; window_ != 0;) {
      overrun_.reset();
      check();
      if (!overrun_ || !overrun_->isCut) break;
      if (const Range run = overrun_->unset; !run.empty()) {
        Finding finding{.kind = Kind::Uninitialized, .caller = deed_.caller()};
        deed_.blame(finding, *overrun_->operand);
        reportUnsetBytes(finding, abi::UseKind::String, holderFor(*overrun_->operand), run);
        break;
      }
      window_ *= 8;
    }
  }

  /// Returns whether the call may go ahead.
  [[gnu::noinline]] bool check() {
    if (limit_ == 0 && deed_.action != Action::Append) return true;
    const Buffer first = buffer(deed_.buffer, writes(deed_.action));
    const Buffer second = deed_.other.isAbsent() ? Buffer{} : buffer(deed_.other, false);
    switch (deed_.action) {
      default: fitsMember(first, writes(deed_.action)); break;
      case Action::Move:
      case Action::Copy:
        if (fitsMember(second, false) && fitsMember(first, true) && deed_.action == Action::Copy &&
            first.units != second.units && limit_ <= std::min(first.room, second.room)) {
          areApart(first, limit_, second, limit_);
        }
        break;
      case Action::ReadNumber: readNumber(first); break;
      case Action::ReadString:
        if (!isSafe(first, limit_)) lengthOf(first, limit_);
        break;
      case Action::Find:
        if (limit_ > first.room) readUntil(first, value(), limit_);
        break;
      case Action::FindInString: findInString(first); break;
      case Action::Span:
      case Action::SpanOthers: span(first, second); break;
      case Action::Search:
      case Action::SearchFolded: search(first, second); break;
      case Action::Compare:
      case Action::CompareFolded: compare(first, second); break;
      case Action::CopyString:
      case Action::CopyPadded:
      case Action::Append: return copyString(first, second);
      case Action::CopyUntil: return copyUntil(first, second);
    }
    return true;
  }

 private:
  struct Buffer {
    const Operand* operand = nullptr;
    Unit* units = nullptr;
    std::uint64_t room = 0;  ///< The units from `units` to the end of its block or member.
    bool isCut = false;      ///< For `checkSet`: or to the end of the window, or to `unset`.
    Range unset;
  };

  static Holder holderFor(const Operand& operand) {
    return holderOf(blockOf(operand.provenance).exists() ? operand.provenance : Provenance::ByValue, operand.value);
  }

  void cutShort(Buffer& buffer) const {
    const Address start = addressOf(buffer.units);
    buffer.isCut = buffer.room > window_;
    buffer.room = std::min(buffer.room, window_);
    const std::uint64_t size = std::min(buffer.room, limit_) * sizeof(Unit);
    if (cleanPrefix(start, size) == size) return;
    buffer.unset = firstUnsetRun(holderFor(*buffer.operand), {start, start + size}, false, kSmallRange);
    if (buffer.unset.empty()) return;
    buffer.isCut = true;
    buffer.room = (buffer.unset.start - start) / sizeof(Unit);
  }

  [[nodiscard]] Unit value() const { return static_cast<Unit>(deed_.value); }

  [[gnu::always_inline]] Buffer buffer(Operand& operand, bool write) {
    const std::uint64_t bytes = write ? roomOf(operand) : readableRoomOf(operand);
    Buffer found{&operand, at<Unit>(operand.value), std::min(bytes / sizeof(Unit), kUnlimited)};
    if (window_ != 0) cutShort(found);
    return found;
  }

  [[gnu::cold]] void reportOverrun(const Buffer& buffer, std::uint64_t units, bool write,
                                   std::string_view reason = {}) {
    if (window_ != 0) {
      overrun_ = buffer;
      return;
    }
    const std::uint64_t size = units > UINT64_MAX / sizeof(Unit) ? UINT64_MAX : units * sizeof(Unit);
    runtime::reportOverrun(deed_, *buffer.operand, size, write, buffer.room != 0 ? reason : "");
  }

  bool fits(const Buffer& buffer, std::uint64_t units, bool write) {
    if (units <= buffer.room || buffer.room == kUnlimited) return true;
    reportOverrun(buffer, units, write);
    return false;
  }

  /// Checked code has held a stated range to its block, which leaves the member.
  bool fitsMember(const Buffer& buffer, bool write) {
    return buffer.operand->argument->memberSize == 0 || buffer.room == 0 || fits(buffer, limit_, write);
  }

  bool areApart(const Buffer& to, std::uint64_t written, const Buffer& from, std::uint64_t read) {
    const Range shared = Range{addressOf(to.units), addressOf(to.units + written)}.within(
        {addressOf(from.units), addressOf(from.units + read)});
    if (!shared.empty()) reportOverlap(deed_, shared);
    return shared.empty();
  }

  static bool isSafe(const Buffer& buffer, std::uint64_t limit) {
    return isSafeString(buffer.units, buffer.room, limit);
  }

  /// The index of the first `stop`, or `limit`; nothing, with a report, if the buffer ends before either.
  std::optional<std::uint64_t> readUntil(const Buffer& buffer, Unit stop, std::uint64_t limit) {
    const std::uint64_t index = findUnit(buffer.units, stop, std::min(limit, buffer.room));
    if (index < buffer.room || index == limit) return index;
    reportOverrun(buffer, index + 1, false, stop == 0 ? "unterminated" : "");
    return std::nullopt;
  }

  std::optional<std::uint64_t> lengthOf(const Buffer& buffer, std::uint64_t limit = kUnlimited) {
    return readUntil(buffer, 0, limit);
  }

  /// How many units to take at once from `index` on: few at first, and none from a next page, which may be protected.
  static std::uint64_t pieceAt(const Buffer& buffer, std::uint64_t index) {
    const std::uint64_t inPage = (kPageSize - addressOf(buffer.units + index) % kPageSize) / sizeof(Unit);
    return std::min({buffer.room - index, index + kSmallRange, std::max<std::uint64_t>(inPage, 1)});
  }

  /// Follows a read that ends at the terminator, or in the first piece for which `endsIn(index, count)` is true.
  template <typename EndsIn>
  void scanPieces(const Buffer& buffer, EndsIn endsIn) {
    if (isSafe(buffer, kUnlimited)) return;
    for (std::uint64_t index = 0, count = 0; index < buffer.room; index += count) {
      count = pieceAt(buffer, index);
      if (findUnit(buffer.units + index, 0, count) < count || endsIn(index, count)) return;
    }
    reportOverrun(buffer, buffer.room + 1, false, "unterminated");
  }

  /// The same, to the first unit for which `stops` is true.
  template <typename Stops>
  void scanString(const Buffer& buffer, Stops stops) {
    scanPieces(buffer, [&](std::uint64_t index, std::uint64_t count) {
      for (const std::uint64_t end = index + count; index < end; ++index) {
        if (stops(index, buffer.units[index])) return true;
      }
      return false;
    });
  }

  void findInString(const Buffer& text) {
    scanPieces(text, [&](std::uint64_t index, std::uint64_t count) {
      return findUnit(text.units + index, value(), count) < count;
    });
  }

  /// Every reader of numbers gets as far as this: past white space, a sign and digits, to the unit after them.
  void readNumber(const Buffer& text) {
    auto base = static_cast<std::uint32_t>(deed_.value);  // 0 where the text says
    if (base == 1 || base > 36) return;
    bool hasBegun = false;
    scanString(text, [&](std::uint64_t, Unit unit) {
      if (!hasBegun && (unit == ' ' || (unit >= '\t' && unit <= '\r'))) return false;
      if (!std::exchange(hasBegun, true) && (unit == '+' || unit == '-')) return false;
      if (base == 0) base = unit == '0' ? 8 : 10;
      if (unit >= '0' && unit <= '9') return static_cast<std::uint32_t>(unit - '0') >= base;
      const auto letter = static_cast<std::uint32_t>((unit | ' ') - 'a');
      return letter >= 26 || letter + 10 >= base;
    });
  }

  void span(const Buffer& text, const Buffer& set) {
    const std::optional<std::uint64_t> count = lengthOf(set);
    if (!count) return;
    const bool stopsOnMember = deed_.action == Action::SpanOthers;
    std::bitset<256> lowBytes;
    for (const Unit member : std::span(set.units, *count)) lowBytes[static_cast<std::uint8_t>(member)] = true;
    scanString(text, [&](std::uint64_t, Unit unit) {
      const bool isMember = lowBytes[static_cast<std::uint8_t>(unit)] &&
                            (sizeof(Unit) == 1 || findUnit(set.units, unit, *count) < *count);
      return isMember == stopsOnMember;
    });
  }

  [[nodiscard]] std::uint32_t keyOf(Unit unit) const {
    const bool folded = deed_.action == Action::SearchFolded || deed_.action == Action::CompareFolded;
    return static_cast<std::make_unsigned_t<Unit>>(folded ? fold(unit) : unit);
  }

  [[nodiscard]] bool same(Unit one, Unit other) const { return one == other || keyOf(one) == keyOf(other); }

  /// Where `memmem` will not do, a rolling hash keeps the time linear however the text repeats itself.
  void search(const Buffer& text, const Buffer& wanted) {
    const std::optional<std::uint64_t> length = lengthOf(wanted);
    if (!length || *length == 0) return;
    if (sizeof(Unit) == 1 && deed_.action == Action::Search && *length <= kSmallRange) {
      scanPieces(text, [&](std::uint64_t index, std::uint64_t count) {
        const std::uint64_t before = std::min(index, *length - 1);
        return memmem(text.units + index - before, before + count, wanted.units, *length) != nullptr;
      });
      return;
    }
    constexpr std::uint64_t kBase = 0x9e37'79b9'7f4a'7c15;
    std::uint64_t sought = 0;
    std::uint64_t leaving = 1;  // the weight of the unit before the latest `length`
    std::uint64_t latest = 0;
    scanString(text, [&](std::uint64_t index, Unit unit) {
      latest = latest * kBase + keyOf(unit);
      if (index < *length) {
        sought = sought * kBase + keyOf(wanted.units[index]);
        leaving *= kBase;
      } else {
        latest -= leaving * keyOf(text.units[index - *length]);
      }
      return index + 1 >= *length && latest == sought &&
             std::equal(wanted.units, wanted.units + *length, text.units + index + 1 - *length,
                        [this](Unit one, Unit other) { return same(one, other); });
    });
  }

  void compare(const Buffer& one, const Buffer& other) {
    if (isSafe(one, limit_) && isSafe(other, limit_)) return;
    const std::uint64_t room = std::min({one.room, other.room, limit_});
    for (std::uint64_t index = 0, count = 0; index < room; index += count) {
      count = std::min({pieceAt(one, index), pieceAt(other, index), room - index});
      const Unit* left = one.units + index;
      const Unit* right = other.units + index;
      if (findUnit(left, 0, count) < count) return;
      if (std::memcmp(left, right, count * sizeof(Unit)) != 0 &&
          !std::equal(left, left + count, right, [this](Unit unit, Unit twin) { return same(unit, twin); })) {
        return;
      }
    }
    if (room < limit_) reportOverrun(one.room == room ? one : other, room + 1, false, "unterminated");
  }

  void noteWritten(const Buffer& to, std::uint64_t units) const {
    if (checksUnset(*deed_.site)) markSet(addressOf(to.units), std::min(units, to.room) * sizeof(Unit));
  }

  bool copyString(const Buffer& to, const Buffer& from) {
    const std::optional<std::uint64_t> kept = deed_.action == Action::Append ? lengthOf(to) : 0;
    if (!kept) return false;
    const std::optional<std::uint64_t> length = lengthOf(from, limit_);
    if (length) {
      const std::uint64_t written = deed_.action == Action::CopyPadded ? limit_ : *kept + *length + 1;
      noteWritten(to, written);
      if (fits(to, written, true)) {
        if (areApart(to, written, from, std::min(*length + 1, limit_))) return true;
        std::memmove(to.units + *kept, from.units, *length * sizeof(Unit));
        std::fill(to.units + *kept + *length, to.units + written, 0);
        return false;
      }
    }
    if (to.room == 0) return false;
    const std::uint64_t space = std::min(to.room - *kept - 1, deed_.action == Action::CopyPadded ? limit_ - 1 : limit_);
    const std::uint64_t count = std::min(length.value_or(from.room), space);
    std::memmove(to.units + *kept, from.units, count * sizeof(Unit));
    to.units[*kept + count] = 0;
    return false;
  }

  bool copyUntil(const Buffer& to, const Buffer& from) {
    const std::optional<std::uint64_t> index = readUntil(from, value(), limit_);
    const std::uint64_t count = index ? std::min(*index + 1, limit_) : from.room;
    noteWritten(to, count);
    if (index && fits(to, count, true) && areApart(to, count, from, count)) return true;
    std::memmove(to.units, from.units, std::min(count, to.room) * sizeof(Unit));
    return false;
  }

  Deed& deed_;
  std::uint64_t limit_;  // the effect's count
  std::uint64_t window_ = 0;
  std::optional<Buffer> overrun_;
};

[[gnu::always_inline]] inline void checkStringsSet(Deed deed) {
  const auto isSet = [&deed](const Operand& operand) {
    if (operand.isAbsent()) return true;
    const Record record = Record::of(operand.provenance);
    return record.admits(operand.value, 1) &&
           stopsSoon(operand.value, record, deed.action == Action::Find ? deed.value : 0,
                     std::min(deed.count, record.end() - operand.value), true);
  };
  if (deed.unit != 1) {
    CallChecker<wchar_t>(deed).checkSet();
  } else if (!isSet(deed.buffer) || !isSet(deed.other)) {
    CallChecker<char>(deed).checkSet();
  }
}

void checkSourcesSet(const Deed& copy) {
  Deed read{
      .site = copy.site, .action = Action::ReadString, .unit = copy.unit, .buffer = copy.buffer, .frame = copy.frame};
  if (copy.action == Action::Append) checkStringsSet(read);
  if (copy.action == Action::CopyUntil) read.action = Action::Find;
  read.buffer = copy.other;
  read.count = copy.count;
  read.value = copy.value;
  checkStringsSet(read);
}

}  // namespace

bool checkStringCall(Deed& deed) {
  if (deed.buffer.isAbsent() || (deed.other.isAbsent() && deed.action >= Action::Span)) return true;
  if (!statesItsRange(deed.action) && checksUnset(*deed.site)) {
    copiesString(deed.action) ? checkSourcesSet(deed) : checkStringsSet(deed);
  }
  if (deed.unit != 1) return CallChecker<wchar_t>(deed).check();
  return (endsAtTerminators(deed.action) && isPlainlySafe(deed.buffer, deed.count) &&
          isPlainlySafe(deed.other, deed.count)) ||
         CallChecker<char>(deed).check();
}

}  // namespace belay::runtime
