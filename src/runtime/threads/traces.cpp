#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

/// The return addresses follow it.
struct alignas(kTraceUnit) Entry {
  std::uint64_t hash;
  TraceId next;
  std::uint32_t thread : 24;
  std::uint32_t depth : 8;
};

constexpr std::uint32_t kCapacity = std::uint32_t{1} << kTraceIdBits;

std::atomic<TraceId> buckets[1 << 16];
std::atomic<std::uint32_t> used{1};

Entry& entryWith(TraceId id) { return table<Entry>(Table::Traces)[static_cast<std::uint32_t>(id)]; }

Address* pcsOf(Entry& entry) { return reinterpret_cast<Address*>(&entry + 1); }

TraceId findOrAdd(const Thread& thread, CallPoint point, std::uint64_t hash) {
  std::atomic<TraceId>& bucket = buckets[(hash >> 32) % std::size(buckets)];
  for (TraceId id = bucket.load(); id != TraceId::None; id = entryWith(id).next) {
    if (entryWith(id).hash == hash) return id;
  }
  Address pcs[kMaxTraceDepth];
  std::uint32_t depth = 0;
  walkStack(thread, point, traceDepth, [&](Address pc) { pcs[depth++] = pc; });

  const std::uint32_t length = 1 + (depth + 1) / 2;
  if (used.load() > kCapacity - kCapacity / 16) return TraceId::None;  // later blocks go without a history
  const auto id = static_cast<TraceId>(used.fetch_add(length));
  Entry& entry = entryWith(id);
  entry = {hash, bucket.load(), thread.number, depth};
  std::copy_n(pcs, depth, pcsOf(entry));
  while (!bucket.compare_exchange_weak(entry.next, id)) {
  }
  return id;
}

}  // namespace

constinit unsigned traceDepth = 6;
std::uint64_t traceSalt;

TraceId nextTrace() { return TraceId{used.load()}; }

TraceId startNewTraces() {
  traceSalt += std::uint64_t{1} << 32;
  return nextTrace();
}

TraceId storeTrace(Thread& thread, Address pc, Address sp, Address fp, std::uint64_t hash) {
  const TraceId id = findOrAdd(thread, {pc, sp, fp}, hash);
  recentTrace(thread, hash) = roundDown(hash, kCapacity) | static_cast<std::uint32_t>(id);
  return id;
}

Trace traceWith(TraceId id) {
  if (id == TraceId::None) return {};
  Entry& entry = entryWith(id);
  return {entry.thread, {pcsOf(entry), entry.depth}};
}

}  // namespace belay::runtime
