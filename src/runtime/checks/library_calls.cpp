// Checks a modelled library call before it is made. Each buffer is held to its pointer's own block, or to the array
// member that the argument names. A copy that would do harm is made here instead, as far as it fits.
#include <cctype>
#include <cstring>
#include <cwchar>
#include <cwctype>

#include "abi/entry_points.h"
#include "abi/models.h"
#include "runtime/blocks/strays.h"
#include "runtime/checks/access.h"
#include "runtime/checks/heap_calls.h"
#include "runtime/checks/io_calls.h"
#include "runtime/checks/unset_uses.h"
#include "runtime/unset/settle.h"

namespace belay::runtime {
namespace {

using abi::Action;
using abi::Effect;

constexpr std::uint64_t kUnlimited = PTRDIFF_MAX / 8;

struct CallState {
  const abi::Call* call;
  Address values[abi::kMaxModelArguments];
  Provenance provenances[abi::kMaxModelArguments];
  Address frame;
};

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
bool readsSafeStrings(const CallState& state, const abi::Model& model) {
  const auto isSafe = [&state](const Effect& effect, int index) {
    if (index == Effect::kNone) return true;
    const auto number = static_cast<std::uint64_t>(state.provenances[index]);
    const Address start = state.values[index];
    if ((number & abi::kStray) != 0 || state.call->arguments[index].memberSize != 0 ||
        !Record(number).admits(start, 1)) {
      return false;
    }
    return isSafeString(at<char>(start), Record(number).end() - start,
                        effect.count != Effect::kNone ? state.values[effect.count] : kUnlimited);
  };
  return model.unit == 1 && std::ranges::all_of(model.effects, [&](const Effect& effect) {
           return effect.action == Action::None ||
                  (effect.endsAtTerminators() && isSafe(effect, effect.buffer) && isSafe(effect, effect.other));
         });
}

/// The quick answer for most narrow strings: the read stops, at `stop` or after `limit` bytes, before any flagged byte.
[[gnu::always_inline]] inline bool isPlainlySet(Address start, std::uint8_t stop, std::uint64_t limit) {
  if (limit == 0) return true;
  if (start < kChunkSize || start > abi::kAddressMask) return false;
  std::uint64_t wanted = ~std::uint64_t{0} << (start % 16);
  for (Address piece = roundDown(start, 16); piece < start + kSmallRange; piece += 16, wanted = ~std::uint64_t{0}) {
    const std::uint64_t flagged = (equalBytes(loadBytes(shadowOf(piece)), kSet) ^ 0xffff) & wanted;
    const std::uint64_t stops = equalBytes(loadBytes(at<char>(piece)), stop) & wanted;
    const Address first = piece + std::countr_zero(flagged | stops | 0x10000);
    if (first - start >= limit) return true;
    if ((flagged | stops) != 0) return (flagged >> (first - piece) & 1) == 0;
  }
  return false;
}

int fold(char unit) { return std::tolower(static_cast<unsigned char>(unit)); }
int fold(wchar_t unit) { return static_cast<int>(std::towlower(unit)); }

template <typename Unit>
class CallChecker {
 public:
  CallChecker(CallState& state, const Effect& effect)
      : state_(state),
        effect_(effect),
        limit_(effect.count != Effect::kNone ? state.values[effect.count] : kUnlimited) {}

  /// Reports the first unset unit that the call would read. Each round cuts the buffers short, at their first unset
  /// unit or at the end of a window, and sees whether the read overruns. The window keeps the work in proportion.
  [[gnu::noinline]] void checkSet() {
    for (window_ = kSmallRange; window_ != 0;) {
      overrun_.reset();
      check();
      if (!overrun_ || !overrun_->isCut) break;
      if (const Range run = overrun_->unset; !run.empty()) {
        Finding finding{.kind = Kind::Uninitialized, .caller = CallPoint::callerOf(state_.frame)};
        describeArgument(finding, *overrun_);
        reportUnsetBytes(finding, abi::UseKind::String, holderFor(overrun_->index), run);
        break;
      }
      window_ *= 8;
    }
  }

  /// Returns whether the call may go ahead.
  [[gnu::noinline]] bool check() {
    if (limit_ == 0 && effect_.action != Action::Append) return true;
    const Buffer first = buffer(effect_.buffer);
    const Buffer second = effect_.other != Effect::kNone ? buffer(effect_.other) : Buffer{};
    switch (effect_.action) {
      case Action::None:
      case Action::Destroy:
      case Action::DestroyArray:
      case Action::SendParts:
      case Action::ReceiveParts: break;
      case Action::Read:
      case Action::Match:
      case Action::Send: fitsMember(first, false); break;
      case Action::Write:
      case Action::Receive:
      case Action::ReceiveLine: fitsMember(first, true); break;
      case Action::Move:
      case Action::Copy:
        if (fitsMember(second, false) && fitsMember(first, true) && effect_.action == Action::Copy &&
            first.units != second.units && limit_ <= std::min(first.room, second.room)) {
          areApart(first, limit_, second, limit_);
        }
        break;
      case Action::ReadStringOrNull:
        if (first.units == nullptr) break;
        [[fallthrough]];
      case Action::ReadString:
        if (!isSafe(first, limit_)) lengthOf(first, limit_);
        break;
      case Action::Find:
        if (limit_ > first.room) readUntil(first, value(), limit_);
        break;
      case Action::FindInString: scanString(first, [this](std::uint64_t, Unit unit) { return unit == value(); }); break;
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
    unsigned index = 0;
    Unit* units = nullptr;
    std::uint64_t room = 0;  ///< The units from `units` to the end of its block or member.
    bool isCut = false;      ///< For `checkSet`: or to the end of the window, or to `unset`.
    Range unset;
  };

  [[nodiscard]] Holder holderFor(unsigned index) const {
    const Block block = blockOf(state_.provenances[index]);
    return holderOf(block.exists() ? state_.provenances[index] : Provenance::ByValue, state_.values[index]);
  }

  void cutShort(Buffer& buffer) const {
    const Address start = addressOf(buffer.units);
    buffer.isCut = buffer.room > window_;
    buffer.room = std::min(buffer.room, window_);
    const std::uint64_t size = std::min(buffer.room, limit_) * sizeof(Unit);
    if (cleanPrefix(start, size) == size) return;
    buffer.unset = firstUnsetRun(holderFor(buffer.index), {start, start + size}, false);
    if (buffer.unset.empty()) return;
    buffer.isCut = true;
    buffer.room = (buffer.unset.start - start) / sizeof(Unit);
  }

  [[nodiscard]] Unit value() const { return static_cast<Unit>(state_.values[effect_.value]); }
  [[nodiscard]] std::uint64_t memberSize(unsigned index) const { return state_.call->arguments[index].memberSize; }

  [[gnu::always_inline]] Buffer buffer(unsigned index) {
    const Address start = state_.values[index];
    const auto number = static_cast<std::uint64_t>(state_.provenances[index]);
    const Record record(number);
    std::uint64_t bytes =
        (number & abi::kStray) == 0 && record.admits(start, 1) ? record.end() - start : unusualRoom(index);
    if (memberSize(index) != 0) bytes = std::min(bytes, memberSize(index));
    Buffer found{index, at<Unit>(start), std::min(bytes / sizeof(Unit), kUnlimited)};
    if (window_ != 0) cutShort(found);
    return found;
  }

  std::uint64_t unusualRoom(unsigned index) {
    const Address start = state_.values[index];
    const Block block = blockOf(state_.provenances[index]);
    if (block.state == Block::State::Live && block.range.contains(start)) return block.range.end - start;
    if (judgeAccess(state_.provenances[index], start, 1, {})) return 0;
    state_.provenances[index] = recordAt(start).provenance();
    return recordAt(start).end() - start;
  }

  void describeArgument(Finding& finding, const Buffer& buffer) const {
    finding.site = &state_.call->site;
    finding.argumentText = state_.call->arguments[buffer.index].text.get();
    blameArgument(finding, state_.call->model, buffer.index);
  }

  [[gnu::cold]] void reportAbout(Finding finding, const Buffer& buffer) {
    describeArgument(finding, buffer);
    reportAccess(finding);
  }

  [[gnu::cold]] void reportOverrun(const Buffer& buffer, std::uint64_t units, bool write,
                                   std::string_view reason = {}) {
    if (window_ != 0) {
      overrun_ = buffer;
      return;
    }
    const Address start = addressOf(buffer.units);
    const std::uint64_t size = units > UINT64_MAX / sizeof(Unit) ? UINT64_MAX : units * sizeof(Unit);
    const Provenance provenance = state_.provenances[buffer.index];
    const CallPoint caller = CallPoint::callerOf(state_.frame);
    Finding finding = judgeAccess(provenance, start, size, caller)
                          .value_or(Finding{.kind = Kind::OutOfBounds,
                                            .caller = caller,
                                            .address = start,
                                            .size = size,
                                            .block = blockOf(provenance)});
    finding.operation = operationName(write);
    if (finding.kind == Kind::OutOfBounds && buffer.room != 0) finding.reason = reason;
    if (const std::uint64_t member = memberSize(buffer.index);
        finding.kind == Kind::OutOfBounds && member != 0 && size > member) {
      finding.member =
          Member{.name = state_.call->arguments[buffer.index].text.get(), .range = {start, start + member}};
    }
    reportAbout(finding, buffer);
  }

  bool fits(const Buffer& buffer, std::uint64_t units, bool write) {
    if (units <= buffer.room || buffer.room == kUnlimited) return true;
    reportOverrun(buffer, units, write);
    return false;
  }

  /// Checked code has held a stated range to its block, which leaves the member.
  bool fitsMember(const Buffer& buffer, bool write) {
    return memberSize(buffer.index) == 0 || buffer.room == 0 || fits(buffer, limit_, write);
  }

  bool areApart(const Buffer& to, std::uint64_t written, const Buffer& from, std::uint64_t read) {
    const Range shared = Range{addressOf(to.units), addressOf(to.units + written)}.within(
        {addressOf(from.units), addressOf(from.units + read)});
    if (shared.empty()) return true;
    reportAbout({.kind = Kind::BadArgument,
                 .caller = CallPoint::callerOf(state_.frame),
                 .operation = "write",
                 .reason = "overlap",
                 .address = shared.start,
                 .size = shared.size(),
                 .block = blockOf(state_.provenances[to.index])},
                to);
    return false;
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

  /// Follows a read that ends at the terminator, or at the first unit for which `stops` is true.
  template <typename Stops>
  void scanString(const Buffer& buffer, Stops stops) {
    if (isSafe(buffer, kUnlimited)) return;
    for (std::uint64_t index = 0; index < buffer.room; ++index) {
      if (buffer.units[index] == 0 || stops(index, buffer.units[index])) return;
    }
    reportOverrun(buffer, buffer.room + 1, false, "unterminated");
  }

  void span(const Buffer& text, const Buffer& set) {
    const std::optional<std::uint64_t> count = lengthOf(set);
    if (!count) return;
    const bool stopsOnMember = effect_.action == Action::SpanOthers;
    scanString(text,
               [&](std::uint64_t, Unit unit) { return (findUnit(set.units, unit, *count) < *count) == stopsOnMember; });
  }

  [[nodiscard]] bool same(Unit one, Unit other) const {
    const bool folded = effect_.action == Action::SearchFolded || effect_.action == Action::CompareFolded;
    return one == other || (folded && fold(one) == fold(other));
  }

  void search(const Buffer& text, const Buffer& wanted) {
    const std::optional<std::uint64_t> length = lengthOf(wanted);
    if (!length || *length == 0) return;
    scanString(text, [&](std::uint64_t index, Unit) {
      return index + 1 >= *length && std::equal(wanted.units, wanted.units + *length, text.units + index + 1 - *length,
                                                [this](Unit one, Unit other) { return same(one, other); });
    });
  }

  void compare(const Buffer& one, const Buffer& other) {
    if (isSafe(one, limit_) && isSafe(other, limit_)) return;
    const std::uint64_t room = std::min({one.room, other.room, limit_});
    for (std::uint64_t index = 0; index < room; ++index) {
      if (one.units[index] == 0 || !same(one.units[index], other.units[index])) return;
    }
    if (room < limit_) reportOverrun(one.room == room ? one : other, room + 1, false, "unterminated");
  }

  void noteWritten(const Buffer& to, std::uint64_t units) const {
    if (checksUnset(state_.call->site)) markSet(addressOf(to.units), std::min(units, to.room) * sizeof(Unit));
  }

  bool copyString(const Buffer& to, const Buffer& from) {
    const std::optional<std::uint64_t> kept = effect_.action == Action::Append ? lengthOf(to) : 0;
    if (!kept) return false;
    const std::optional<std::uint64_t> length = lengthOf(from, limit_);
    if (length) {
      const std::uint64_t written = effect_.action == Action::CopyPadded ? limit_ : *kept + *length + 1;
      noteWritten(to, written);
      if (fits(to, written, true) && areApart(to, written, from, std::min(*length + 1, limit_))) return true;
    }
    if (to.room == 0) return false;
    const std::uint64_t space =
        std::min(to.room - *kept - 1, effect_.action == Action::CopyPadded ? limit_ - 1 : limit_);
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

  CallState& state_;
  const Effect& effect_;
  std::uint64_t limit_;  // the effect's count
  std::uint64_t window_ = 0;
  std::optional<Buffer> overrun_;
};

void checkStringsSet(CallState& state, const abi::Model& model, const Effect& effect) {
  if (effect.statesItsRange()) return;
  if (effect.writes()) {
    if (effect.action == Action::Append) checkStringsSet(state, model, {Action::ReadString, effect.buffer});
    checkStringsSet(state, model,
                    {effect.action == Action::CopyUntil ? Action::Find : Action::ReadString, effect.other,
                     Effect::kNone, effect.count, effect.value});
    return;
  }
  const std::uint64_t limit = effect.count != Effect::kNone ? state.values[effect.count] : kUnlimited;
  const auto isSet = [&](int index) {
    if (index == Effect::kNone) return true;
    const Record record = Record::of(state.provenances[index]);
    return record.admits(state.values[index], 1) &&
           isPlainlySet(state.values[index], effect.action == Action::Find ? state.values[effect.value] : 0,
                        std::min(limit, record.end() - state.values[index]));
  };
  if (model.unit != 1) {
    CallChecker<wchar_t>(state, effect).checkSet();
  } else if (!isSet(effect.buffer) || !isSet(effect.other)) {
    CallChecker<char>(state, effect).checkSet();
  }
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

std::uint32_t belay_libraryCall(const Call* call, Address a, Address b, Address c, Address d, Provenance ofA,
                                Provenance ofB, Provenance ofC, Provenance ofD) {
  CallState state{call, {a, b, c, d}, {ofA, ofB, ofC, ofD}, BELAY_FRAME()};
  const Model& model = kModels[call->model];
  if (model.effects[0].destroys()) {
    return mayDestroy(a, ofA, model.effects[0].action == Action::DestroyArray, call->site, BELAY_CALLER()) ? 1 : 0;
  }
  if (model.effects[0].hasParts()) {
    checkParts(*call, state.values, BELAY_CALLER());
    return 1;
  }
  if (checksUnset(call->site)) {
    for (const Effect& effect : model.effects) checkStringsSet(state, model, effect);
  }
  if (readsSafeStrings(state, model)) return 1;
  bool proceed = true;
  for (const Effect& effect : model.effects) {
    if (effect.action == Action::None) break;
    proceed &= model.unit == 1 ? CallChecker<char>(state, effect).check() : CallChecker<wchar_t>(state, effect).check();
  }
  return proceed ? 1 : 0;
}

}  // namespace belay::abi
