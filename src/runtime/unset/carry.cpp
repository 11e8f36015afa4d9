#include "runtime/unset/carry.h"

#include <utility>
#include "abi/entry_points.h"
#include "runtime/blocks/passed_pointers.h"
#include "runtime/records/notes.h"
#include "runtime/records/shadow.h"
#include "runtime/threads/callers.h"
#include "runtime/threads/unwind.h"
#include "runtime/unset/births.h"
#include "runtime/unset/settle.h"

namespace belay::runtime {
namespace {

/// The shadow for a byte that is about to be stored.
std::uint8_t codeFor(Address address, std::uint8_t value, std::uint8_t bits) {
  if (bits == kSeen || bits == kDoubtful || bits == kShifted || bits == kDropped) return bits & ~1;
  if (bits != 0xff) return bits;
  if (value == patternAt(address)) return kFresh;
  return isOfPattern(value) ? kShifted : kComputed;
}

/// Mends a shadow that was copied to another phase of the pattern.
void shift(Range bytes) {
  for (std::uint8_t& code : std::span(shadowOf(bytes.start), bytes.size())) {
    if (code == kFresh || code == kSeen) code = kShifted;
    if (code == kDoubtful) code = kSet;
  }
}

void copyBirths(const Holder& target, Range to, const Holder& source, Address from) {
  BirthCopier births(target, source);
  const auto copyWord = [&](Address word) {
    const Range part = to.within({word, word + 8});
    const std::uint64_t clean = cleanPrefix(part.start, part.size());
    if (clean != part.size()) births.copy(word, from + (part.start + clean - to.start));
  };
  if (to.start - from < to.size()) {  // backwards, so that each is read before it is overwritten
    for (Address word = roundUp(to.end, 8); word > to.start; word -= 8) copyWord(word - 8);
    return;
  }
  for (Address next = to.start; next < to.end && (next += cleanPrefix(next, to.end - next)) < to.end;) {
    copyWord(roundDown(next, 8));
    next = roundDown(next, 8) + 8;
  }
}

/// Stale flags under a frame of plain code would send every access there to the runtime.
Holder holderOrClear(Provenance provenance, Range bytes) {
  const Holder holder = holderOf(provenance, bytes.start);
  if (holder.range.empty() && provenance == Provenance::ByValue && recordAt(bytes.start).isBlank()) {
    markSet(bytes.start, bytes.size());
  }
  return holder;
}

/// Whether the bytes were the subject of the thread's latest finding, which says all there is to say.
bool wereFaulty(const Thread& thread, Range bytes) { return !bytes.within(thread.lastFault).empty(); }

void arrive(Thread& thread, std::uint32_t tag, Address frame, const UnsetSource& source) {
  thread.unset.arrivals[tag] = {source, frame, ++thread.unset.serial};
}

/// Keeps a signal handler away from the values in flight while they are being changed. Its own then count as set.
class FlightsHeld {
 public:
  explicit FlightsHeld(UnsetState& state) : state_(state), isOwn_(!std::exchange(state.isChangingFlights, true)) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~FlightsHeld() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    state_.isChangingFlights = !isOwn_;
  }
  FlightsHeld(const FlightsHeld&) = delete;
  FlightsHeld& operator=(const FlightsHeld&) = delete;

  explicit operator bool() const { return isOwn_; }

 private:
  UnsetState& state_;
  bool isOwn_;
};

template <typename Matches>
void dropInFlight(Thread& thread, Matches matches) {
  UnsetState& state = thread.unset;
  state.flightCount = std::remove_if(state.flights, state.flights + state.flightCount, matches) - state.flights;
  threadWords.hasUnsetInFlight = state.flightCount != 0;
}

}  // namespace

void copyState(Provenance ofTo, Address to, Provenance ofFrom, Address from, std::uint64_t size) {
  if (size > kLargestShadowed || to == from) return;
  const std::uint64_t clean = cleanPrefix(from, size);
  const Holder source = clean == size ? Holder{} : holderOrClear(ofFrom, {from + clean, from + size});
  const Range flagged = source.range.within({from + clean, from + size});
  if (flagged.empty()) {
    markSet(to, size);
    return;
  }
  settle(source, flagged);
  const Range copy{to + clean, to + clean + flagged.size()};
  std::memmove(shadowOf(copy.start), shadowOf(flagged.start), flagged.size());
  if (cleanPrefix(copy.start, copy.size()) != copy.size()) {
    if ((to - from) % 4 != 0) shift(copy);
    copyBirths(holderOf(ofTo, to), copy, source, flagged.start);
  }
  markSet(to, clean);
  markSet(copy.end, to + size - copy.end);
}

std::uint64_t loadState(Provenance holder, Range bytes, std::uint32_t flags, UnsetSource& source) {
  if (cleanPrefix(bytes.start, bytes.size()) == bytes.size() || wereFaulty(self(), bytes)) return 0;
  const Holder found = holderOrClear(holder, bytes);
  const std::uint64_t bits = unsetBitsAt(found, bytes, flags);
  if (bits == 0) return 0;
  const Range unset{bytes.start + std::countr_zero(bits) / 8, bytes.start + (std::bit_width(bits) + 7) / 8};
  const Birth birth = birthAt(found, unset.start);
  source = {static_cast<std::uint64_t>(birth), unset, birth == found.birth ? found.range : Range{}};
  return bits;
}

UnsetSource sourceOf(std::uint32_t tags, const abi::Variable* variable, Address frame) {
  const UnsetState::Arrival* latest = nullptr;
  for (const UnsetState& state = self().unset; tags != 0; tags &= tags - 1) {
    const UnsetState::Arrival& arrival = state.arrivals[std::countr_zero(tags)];
    if (arrival.frame == frame && (latest == nullptr || arrival.serial > latest->serial)) latest = &arrival;
  }
  return latest != nullptr ? latest->source : UnsetSource{static_cast<std::uint64_t>(birthOf(variable))};
}

namespace {

[[gnu::always_inline]] inline std::uint64_t loadInto(Address frame, std::uint32_t tag, Provenance holder, Range bytes,
                                                     std::uint32_t flags) {
  UnsetSource source;
  const std::uint64_t bits = loadState(holder, bytes, flags, source);
  if (bits != 0) arrive(self(), tag, frame, source);
  return bits;
}

/// Most unset bytes that are copied are a struct's unused members, which still have their pattern, as have their
/// neighbours. Then there is nothing to settle.
[[gnu::noinline, clang::preserve_all]] void copyFewFlagged(Provenance ofTo, Address to, Provenance ofFrom, Address from,
                                                           std::uint64_t size) {
  const Holder source = usualHolderOf(ofFrom, from);
  const Holder target = usualHolderOf(ofTo, to);
  const bool areApart = to - from + size >= 2 * size;
  if (!source.range.holds(from, size) || target.range.empty() || source.madeByPlainCode || (to - from) % 4 != 0 ||
      !areApart || !isIntact(source.range.within({from - kBlur, from + size + kBlur}))) {
    [[clang::musttail]] return copyState(ofTo, to, ofFrom, from, size);
  }
  BirthCopier births(target, source);
#pragma nounroll
  for (Address next = to, end = 0; next < to + size; next = end) {
    end = std::min(roundDown(next, 8) + 8, to + size);
    const Address origin = from + (next - to);
    const std::uint64_t kept = UINT64_MAX >> (64 - 8 * (end - next));
    std::uint64_t codes = 0;
    std::memcpy(&codes, shadowOf(origin), sizeof codes);
    codes &= kept;
    if (end - next == sizeof codes) {
      std::memcpy(shadowOf(next), &codes, sizeof codes);
    } else {
#pragma nounroll
      for (Address byte = next; byte < end; ++byte) storeRelaxed(*shadowOf(byte), codes >> (8 * (byte - next)));
    }
    if (codes != 0) births.copy(next, origin + std::countr_zero(codes) / 8);
  }
}

[[gnu::noinline, clang::preserve_all]] Provenance recallNegative(Address value, Address location, std::uint32_t flags) {
  loadInto(BELAY_CALLER().fp, flags >> abi::kLookupTagShift, Provenance::ByValue, {location, location + sizeof value},
           0);
  [[clang::musttail]] return abi::belay_recall(value, location, flags);
}

}  // namespace
}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

std::uint64_t belay_loadUnset(Provenance holder, Address start, std::uint32_t size, std::uint32_t tag,
                              std::uint32_t flags) {
  return loadInto(BELAY_CALLER().fp, tag, holder, {start, start + size}, flags);
}

Provenance belay_recallTagged(Address value, Address location, std::uint32_t flags) {
  if (value > INT64_MAX) [[clang::musttail]]
    return recallNegative(value, location, flags);
  [[clang::musttail]] return belay_recall(value, location, flags);
}

std::uint64_t belay_unsetInPointer(Address value) { return unsetBitsOfPointer(value); }

std::uint64_t belay_takeUnset(Address key, std::uint32_t piece, std::uint64_t value, std::uint32_t tag) {
  Thread& thread = self();
  const FlightsHeld held(thread.unset);
  if (!held) return 0;
  std::uint64_t bits = 0;
  const Address frame = BELAY_CALLER().fp;
  // Whatever was meant for another has been left behind by code that had no use for it.
  dropInFlight(thread, [&](const UnsetState::Flight& flight) {
    if (flight.key == key && flight.piece == piece && ((flight.value ^ value) & flight.bits) == 0) {
      bits = flight.bits;
      arrive(thread, tag, frame, {flight.birth});
    }
    return flight.key != key || flight.piece == piece;
  });
  return bits;
}

void belay_traceUnset(std::uint32_t tags, const Variable* variable) {
  self().unset.leaving = sourceOf(tags, variable, BELAY_CALLER().fp);
}

void belay_storeUnset(Provenance holder, Address start, std::uint32_t size, std::uint64_t value, std::uint64_t bits) {
  std::uint8_t* codes = shadowOf(start);
  const bool isWholeWord = bits == UINT64_MAX && value == kPatternWord && start % 4 == 0;
  if (isWholeWord) std::memset(codes, kFresh, sizeof value);
  for (std::uint32_t index = 0; index < size && !isWholeWord; ++index) {
    storeRelaxed(codes[index], codeFor(start + index, value >> (8 * index), bits >> (8 * index)));
  }
  if (bits == 0) return;
  setBirth(holderOf(holder, start), {start + std::countr_zero(bits) / 8, start + (std::bit_width(bits) + 7) / 8},
           Birth{self().unset.leaving.birth});
}

void belay_passUnset(Address key, std::uint32_t piece, std::uint64_t value, std::uint64_t bits) {
  Thread& thread = self();
  const FlightsHeld held(thread.unset);
  if (!held) return;
  if (isPieceOfResult(piece)) key = *at<Address>(key);  // the caller's frame
  dropInFlight(thread, [=](const UnsetState::Flight& flight) { return flight.key != key || flight.piece == piece; });
  UnsetState& state = thread.unset;
  if (bits == 0 || state.flightCount == UnsetState::kFlights) return;
  state.flights[state.flightCount++] = {key, value, bits, state.leaving.birth, piece};
  threadWords.hasUnsetInFlight = true;
}

std::uint32_t belay_areSet(Address start, std::uint64_t size) {
  return size <= kLargestShadowed && cleanPrefix(start, size) == size ? 1 : 0;
}

void belay_markSet(Address start, std::uint64_t size) {
  if (size > kSmallRange) [[clang::musttail]]
    return markManySet(start, size);
  markFewSet(start, size);
}

void belay_fillUnset(Provenance holder, Address start, std::uint64_t size, const Variable* origin) {
  fillFresh({start, start + size});
  if (origin != nullptr) setBirth(holderOf(holder, start), {start, start + size}, birthOf(origin));
}

void belay_copyUnset(Provenance ofTo, Address to, Provenance ofFrom, Address from, std::uint64_t size) {
  if (size > kSmallRange) [[clang::musttail]]
    return copyState(ofTo, to, ofFrom, from, size);
  if (cleanPrefix(from, size) != size) [[clang::musttail]]
    return copyFewFlagged(ofTo, to, ofFrom, from, size);
  markFewSet(to, size);
}

void belay_receiveBytes(Address to, Provenance holder, std::uint64_t size, Address callee, std::uint32_t index) {
  const PassedPointer* passed = takePassedBytes(callee, index);
  if (passed == nullptr) {
    dropNotes({to, to + size});
    markSet(to, size);
    return;
  }
  copyNotes(to, passed->value, size);
  if (anyCodeTracksUnset) belay_copyUnset(holder, to, passed->provenance, passed->value, size);
}

}  // namespace belay::abi
