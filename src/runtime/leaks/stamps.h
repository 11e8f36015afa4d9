// Stamps blocks with the places where pointers to them are destroyed; see abi/losses.h. Thread-safe and signal-safe.
#pragma once

#include <utility>
#include "abi/losses.h"
#include "runtime/heap/heap.h"
#include "runtime/threads/thread.h"

namespace belay::runtime {

/// Stamps each block that a word in the range points to, as one event.
[[clang::preserve_most]] void stampPointersIn(Range range, std::uint32_t stamp);

/// For the contents of a block that is being released.
[[gnu::always_inline]] inline void stampContents(Range contents, TraceId trace) {
  if (!anyCodeTracksLosses) return;
  const std::uint32_t usersCall = std::exchange(threadWords.releasingFor, 0);
  stampPointersIn(contents, usersCall != 0 ? usersCall | abi::stampOf(0, abi::Fate::OwnerFreed)
                                           : abi::stampOf(static_cast<std::uint32_t>(trace), abi::Fate::FreedAt));
}

/// The places of a `Fate::Thrown` stamp.
struct Throw {
  std::uint32_t variable, statement;
};
Throw throwAt(std::uint32_t place);

/// The record of the live heap block that the pointer is into, if any.
[[gnu::always_inline]] inline std::optional<Record> liveBlockAt(Address pointer) {
  if (!kHeapSpace.contains(pointer)) return std::nullopt;
  const Record record = heapRecordAt(pointer);
  return isLive(record) && !record.isBlank() ? std::optional(record) : std::nullopt;
}

inline bool hasRemark(Record record, std::uint64_t remarks) {
  return (loadRelaxed(record[Lane::Identity]) & remarks) != 0;
}

inline void addRemark(Record record, LeakRemark remark) {
  if (!hasRemark(record, remark)) __atomic_fetch_or(&record[Lane::Identity], remark, __ATOMIC_RELAXED);
}

inline void dropRemark(Record record, LeakRemark remark) {
  if (hasRemark(record, remark)) __atomic_fetch_and(&record[Lane::Identity], ~remark, __ATOMIC_RELAXED);
}

}  // namespace belay::runtime
