// The depot of call stacks that block histories refer to. It only grows. Thread-safe, without locks.
#pragma once

#include <bit>

#include "runtime/threads/unwind.h"

namespace belay::runtime {

struct Trace {
  std::uint32_t thread = 0;
  std::span<const Address> pcs;
};

inline constexpr unsigned kMaxTraceDepth = 64;
inline constexpr std::uint64_t kTraceUnit = 16;  ///< An id is a place in the depot, counted in these.

/// The number of calls that `captureTrace` keeps.
extern unsigned traceDepth;
extern std::uint64_t traceSalt;

/// Ids rise. This is the one that the next new trace will have.
TraceId nextTrace();

/// Makes every stack count as new again, and returns `nextTrace`.
TraceId startNewTraces();

inline std::uint64_t hashStep(std::uint64_t hash, std::uint64_t word) {
  return std::rotl(hash, 23) + word * 0x2545'f491;
}

inline std::uint64_t hashFinish(std::uint64_t hash) {
  const auto product = static_cast<unsigned __int128>(hash) * 0x9e37'79b9'7f4a'7c15;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

[[gnu::always_inline]] inline std::uint64_t hashStack(const Thread& thread, CallPoint point, unsigned depth,
                                                      std::uint64_t seed) {
  walkStack(thread, point, depth, [&seed](Address pc) { seed = hashStep(seed, pc); });
  return hashFinish(seed);
}

/// Finds or adds the stack that has this hash.
TraceId storeTrace(Thread& thread, Address pc, Address sp, Address fp, std::uint64_t hash);

/// A thread remembers recent traces as the high bits of the hash over the id.
inline std::uint64_t& recentTrace(Thread& thread, std::uint64_t hash) {
  return thread.recentTraces[hash % Thread::kRecentTraces];
}

[[gnu::always_inline]] inline TraceId captureTrace(Thread& thread, CallPoint caller) {
  const std::uint64_t hash = hashStack(thread, caller, traceDepth, thread.number + traceSalt);
  const std::uint64_t recent = recentTrace(thread, hash);
  if ((recent ^ hash) >> kTraceIdBits == 0) [[likely]] {
    return static_cast<TraceId>(recent % (std::uint64_t{1} << kTraceIdBits));
  }
  return storeTrace(thread, caller.pc, caller.sp, caller.fp, hash);
}

Trace traceWith(TraceId id);

/// A byte for what is found out about the trace later. It starts as zero.
inline std::uint8_t& remarkOn(TraceId id) {
  return table<std::uint8_t>(Table::Traces)[(kTraceUnit << kTraceIdBits) + static_cast<std::uint32_t>(id)];
}

}  // namespace belay::runtime
