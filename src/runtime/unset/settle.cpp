#include "runtime/unset/settle.h"

#include <array>

#include "abi/entry_points.h"
#include "runtime/records/shadow.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kWindow = 64;       // bytes, with a bit for each in a word
constexpr std::uint64_t kStep = 32;         // the middle of a window, which has a margin on either side
constexpr std::uint64_t kLookAhead = 1024;  // how far a run of written bytes is followed, to save later calls
constexpr std::uint64_t kFrontierBlur = 3;  // less than an `int`
constexpr std::uint64_t kSeenReach = 256;
constexpr std::uint64_t kPointerReach = 128;

/// Each bit as a whole byte.
constexpr auto kSpread = [] {
  std::array<std::uint64_t, 256> words{};
  for (unsigned bits = 0; bits < words.size(); ++bits) {
    for (unsigned byte = 0; byte < 8; ++byte) words[bits] |= std::uint64_t{(bits >> byte & 1) * 0xff} << (8 * byte);
  }
  return words;
}();

constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;

/// The bits for the bytes of the window at `start` that lie in the range.
std::uint64_t bitsWithin(Address start, Range range) {
  const Range part = range.within({start, start + kWindow});
  return part.empty() ? 0 : ~std::uint64_t{0} >> (kWindow - part.size()) << (part.start - start);
}

/// The shadow of a window, which starts on 16 bytes, as bits.
struct Survey {
  std::uint64_t flagged = 0;
  std::uint64_t inPhase = 0;  ///< Fresh, seen or doubtful.
  std::uint64_t doubtful = 0;
  std::uint64_t shifted = 0;
  std::uint64_t changed = 0;
  alignas(16) std::uint64_t shadow[kWindow / 8];
};

[[gnu::always_inline]] inline void survey(Survey& found, Address start, std::uint64_t wanted, bool readsMemory) {
  for (unsigned offset = 0; offset < kWindow; offset += 16) {
    if ((wanted >> offset & 0xffff) == 0) continue;
    // Checked code writes the shadow first, so with memory read first its write never looks like plain code's.
    const __m128i bytes = readsMemory ? loadBytes(at<char>(start + offset)) : _mm_setzero_si128();
    std::atomic_signal_fence(std::memory_order_seq_cst);
    const __m128i codes = loadBytes(shadowOf(start + offset));
    storeBytes(&found.shadow[offset / 8], codes);
    const std::uint64_t doubtful = equalBytes(codes, kDoubtful);
    const std::uint64_t inPhase = equalBytes(codes, kFresh) | equalBytes(codes, kSeen) | doubtful;
    const std::uint64_t shifted = equalBytes(codes, kShifted);
    const std::uint64_t exact = equalBytes(bytes, _mm_set1_epi32(static_cast<int>(abi::kFillPattern)));
    const std::uint64_t alike =
        equalBytes(bytes & _mm_set1_epi8(static_cast<char>(kPatternFamilyBits)), kPatternFamily);
    found.flagged |= (equalBytes(codes, kSet) ^ 0xffff) << offset;
    found.inPhase |= inPhase << offset;
    found.doubtful |= doubtful << offset;
    found.shifted |= shifted << offset;
    found.changed |= ((inPhase & ~exact) | (shifted & ~alike)) << offset;
  }
  found.flagged &= wanted;
  found.inPhase &= wanted;
  found.changed &= wanted;
}

/// Gives bytes of the window new codes. A byte that another thread has written since the survey keeps what it has.
void recode(const Survey& found, Address start, std::uint64_t set, std::uint64_t doubtful, std::uint64_t seen = 0) {
  for (unsigned word = 0; word < kWindow / 8; ++word) {
    const auto spread = [word](std::uint64_t bits) { return kSpread[bits >> (8 * word) & 0xff]; };
    std::uint64_t chosen = spread(set | doubtful | seen);
    if (chosen == 0) continue;
    auto* shadow = reinterpret_cast<std::uint64_t*>(shadowOf(start + 8 * word));
    if (spread(set) == ~std::uint64_t{0}) {
      storeRelaxed(*shadow, 0);
      continue;
    }
    const std::uint64_t codes = (spread(doubtful) & kEachByte * kDoubtful) | (spread(seen) & kEachByte * kSeen);
    for (std::uint64_t old = found.shadow[word]; !__atomic_compare_exchange_n(
             shadow, &old, (old & ~chosen) | (codes & chosen), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);) {
      chosen &= kSpread[equalBytes(_mm_cvtsi64_si128(static_cast<long>(old)),
                                   _mm_cvtsi64_si128(static_cast<long>(found.shadow[word]))) &
                        0xff];
    }
  }
}

/// Settles the window, and returns whether its middle had changed bytes.
bool settleWindow(Address start, Range readable) {
  Survey found;
  survey(found, start, bitsWithin(start, readable), true);
  if (found.changed == 0) return false;
  static_assert(kBlur == 8);
  const auto widened = [](std::uint64_t bits, auto shift) {
    bits = shift(bits, 1);
    for (const unsigned by : {1, 2, 4}) bits |= shift(bits, by);
    return bits;
  };
  const std::uint64_t above = widened(found.changed, [](std::uint64_t bits, unsigned by) { return bits << by; });
  const std::uint64_t below = widened(found.changed, [](std::uint64_t bits, unsigned by) { return bits >> by; });
  // A changed byte near the window's edge stays, as evidence for its neighbours outside. A doubtful byte with changed
  // ones on both sides is too short a run ever to count as unset.
  constexpr std::uint64_t kInner = ~std::uint64_t{0} >> 2 * kBlur << kBlur;
  std::uint64_t intact = found.inPhase & ~found.changed;
  for (const unsigned by : {1, 2, 4}) intact &= intact >> by;
  for (const unsigned by : {1, 2, 4}) intact |= intact << by;
  const std::uint64_t near = found.flagged & ~found.changed & (above | below);
  const std::uint64_t set =
      (found.changed & kInner) | (near & ~found.inPhase) | (near & above & below & ~intact & kInner);
  recode(found, start, set, near & ~set & ~found.doubtful);
  return (found.changed & kInner) != 0;
}

void expose(const Holder& holder, Address pointer, std::uint64_t reach) {
  const Range range = holder.range.within({pointer, pointer + reach});
  // Rewriting the set start of a buffer leaves no trace, and may end just beyond it.
  const Address frontier = range.start + cleanPrefix(range.start, range.size());
  for (Address next = frontier; (next += cleanPrefix(next, range.end - next)) < range.end;) {
    const Address start = roundDown(next, 16);
    Survey found;
    survey(found, start, bitsWithin(start, range), false);
    const std::uint64_t near =
        bitsWithin(start, {pointer, pointer + kBlur}) | bitsWithin(start, {frontier, frontier + kFrontierBlur});
    std::uint64_t fresh = 0;
    for (unsigned offset = 0; offset < kWindow && found.inPhase >> offset != 0; offset += 16) {
      if ((found.inPhase >> offset & 0xffff) != 0) {
        fresh |= equalBytes(loadBytes(&found.shadow[offset / 8]), kFresh) << offset;
      }
    }
    recode(found, start, found.flagged & ~found.inPhase & (near | ~found.shifted),
           found.inPhase & near & ~found.doubtful, found.inPhase & fresh & ~near);
    next = std::min(start + kWindow, range.end);
  }
}

bool isUnsetThroughout(std::uint8_t code) {
  return code == kFresh || code == kSeen || code == kShifted || code == kComputed;
}

}  // namespace

void settle(const Holder& holder, Range bytes) {
  if (holder.madeByPlainCode && bytes.start < holder.range.start + kBlur) expose(holder, holder.range.start, kBlur);
  const Range readable = readableAround(holder, bytes);
  if (bytes.size() <= kWindow && isIntact(readable.within({bytes.start - kBlur, bytes.end + kBlur}))) return;
  const Address farthest = std::min(readable.end, bytes.end + kLookAhead);
  for (Address next = bytes.start; next < farthest;) {
    const Address middle = roundDown(next, 16);
    const bool hadChanged = settleWindow(middle - (kWindow - kStep) / 2, readable);
    next = middle + kStep;
    if (next < bytes.end) next += cleanPrefix(next, bytes.end - next);
    if (next >= bytes.end && !hadChanged) break;
  }
}

void handOver(Provenance provenance, Address pointer) {
  const Block block = blockOf(provenance == Provenance::ByValue ? recordAt(pointer).provenance() : provenance);
  const bool isReadable = block.state == Block::State::Live && !block.isMapped();
  const Range own = block.state == Block::State::Live ? block.range : Range{pointer, pointer + kBlur};
  if (!own.contains(pointer)) return;
  expose({.range = own}, pointer, kSeenReach);
  if (!isReadable || (loadRelaxed(chunkOf(pointer).runtimeFlags) & kGuarded) != 0) return;
  const Range words =
      own.within({roundUp(pointer, 8), std::min(pointer + kPointerReach, roundDown(pointer, kChunkSize) + kChunkSize)});
  const Range stack = self().stack;
  for (Address word = words.start; word + 8 <= words.end; word += 8) {
    const Address inner = loadRelaxed(*at<Address>(word));
    if ((!kHeapSpace.contains(inner) && !stack.contains(inner)) || cleanPrefix(inner, kBlur) == kBlur) continue;
    const Record record = recordAt(inner);
    if (record.admits(inner, 1)) expose({.range = {record.start(), record.end()}}, inner, kBlur);
  }
}

std::uint64_t unsetBitsAt(const Holder& holder, Range bytes, std::uint32_t flags) {
  const Range held = bytes.within(holder.range);
  if (held.empty()) return 0;
  const std::uint8_t* codes = shadowOf(bytes.start);
  // The usual case, and one that needs no look at the neighbours.
  const auto wordAt = [](const void* start) { return loadRelaxed(*static_cast<const std::uint64_t*>(start)); };
  if (held.size() == 8 && held.start % 8 == 0 && flags == 0 && wordAt(codes) == UINT64_MAX &&
      wordAt(at<void>(held.start)) == kPatternWord) {
    return UINT64_MAX;
  }
  settle(holder, held);
  const auto isInPhase = [](std::uint8_t code) { return code == kFresh || code == kSeen || code == kDoubtful; };
  const bool isImpossible =
      (flags & abi::kLoadsBool) != 0 || (held.size() == 8 && std::all_of(codes, codes + 8, isInPhase));
  std::uint64_t bits = 0;
  for (std::uint64_t index = held.start - bytes.start; index < held.end - bytes.start; ++index) {
    const std::uint8_t code = loadRelaxed(codes[index]);
    std::uint8_t mask = isUnsetThroughout(code) && code != kComputed ? 0xff : code;
    if (code == kDoubtful || code == kDropped) mask = isImpossible && code == kDoubtful ? 0xff : 0;
    if ((flags & abi::kLoadsBits) != 0 && (code == kSeen || holder.madeByPlainCode)) mask = 0;
    bits |= std::uint64_t{mask} << (8 * index);
  }
  return bits;
}

Range firstUnsetRun(const Holder& holder, Range bytes, bool ignoresSpareBits, std::uint64_t longest) {
  bytes = bytes.within(holder.range);
  const auto codeAt = [](Address address) { return loadRelaxed(*shadowOf(address)); };
  Address settled = 0;
  for (Address next = bytes.start; next < bytes.end && (next += cleanPrefix(next, bytes.end - next)) < bytes.end;
       ++next) {
    if (next >= settled) settle(holder, {next, settled = std::min(next + kLookAhead, bytes.end)});
    const std::uint8_t code = codeAt(next);
    if (code == kSet || code == kDoubtful || code == kDropped) continue;
    if (ignoresSpareBits && !isUnsetThroughout(code)) {
      next |= 3;
      continue;
    }
    Address end = next + 1;
    for (; end < bytes.end && end - next < longest; ++end) {
      if (end >= settled) settle(holder, {end, settled = std::min(end + kLookAhead, bytes.end)});
      if (!isUnsetThroughout(codeAt(end))) break;
    }
    return {next, end};
  }
  return {};
}

}  // namespace belay::runtime
