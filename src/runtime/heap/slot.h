// What a heap slot's record holds besides its bounds.
#pragma once

#include <bit>

#include "runtime/records/records.h"

namespace belay::runtime {

/// A call stack and its thread, as kept in the depot.
enum class TraceId : std::uint32_t { None = 0 };
inline constexpr unsigned kTraceIdBits = 26;

enum class Allocator : std::uint8_t {
  Malloc,
  New,
  NewArray,
  // The blocks of these are not the heap's.
  Piece,
  Mapping,
  Segment,
  ArgumentVectors,
  ArgumentStrings,
};

/// The high bits of a heap block's `Identity` word.
enum LeakRemark : std::uint64_t {
  kIgnored = std::uint64_t{1} << 40,
  kHidden = kIgnored << 1,     ///< It may be held in a form or a place that a quick scan does not see.
  kGivenAway = kIgnored << 2,  ///< Plain code may have kept a pointer to it.
  kSuspect = kIgnored << 3,    ///< The latest search missed it.
  kReported = kIgnored << 4,
  kRoot = kIgnored << 5,  ///< Only while lost blocks are sorted into structures, as is the next.
  kUnclaimed = kIgnored << 6,
  kRootRegion = kIgnored << 7,  ///< Ignored until the program says otherwise.
  kMeasured = kIgnored << 8,    ///< The program has asked for its usable size.
};

/// The `Identity` word of a heap block.
struct Origin {
  std::uint64_t flags : 3 = 0;  ///< `IdentityFlag`s
  Allocator allocator : 4 = Allocator::Malloc;
  std::uint64_t alignmentWidth : 6 = 0;  ///< The bits in the alignment of an aligned `new`; else 0.
  std::uint64_t trace : kTraceIdBits = 0;
  std::uint64_t remarks : 64 - 13 - kTraceIdBits = 0;  ///< `LeakRemark`s

  static Origin of(Record record) { return std::bit_cast<Origin>(loadRelaxed(record[Lane::Identity])); }
  [[nodiscard]] TraceId traceId() const { return TraceId{static_cast<std::uint32_t>(trace)}; }
  [[nodiscard]] std::uint64_t alignment() const { return std::uint64_t{1} << alignmentWidth >> 1; }
};

/// What takes the place of a slot's end while no live block is in it. As a number it is below every heap address,
/// so that the bounds check fails.
struct Vacancy {
  std::uint64_t size : 16 = 0;  ///< Of the small block that was here.
  std::uint64_t trace : kTraceIdBits = 0;
  std::uint64_t wasUsed : 1 = 0;
  std::uint64_t reusable : 1 = 0;  ///< A scan has found no pointer to it.
  std::uint64_t unused : 64 - 18 - kTraceIdBits = 0;

  static Vacancy of(Record record) { return std::bit_cast<Vacancy>(record.end()); }

  /// Freed and not reusable. `reusable` is the highest bit in use, and every live block's end is higher still.
  static bool awaitsScan(Record record) { return record.end() < std::bit_cast<std::uint64_t>(Vacancy{.reusable = 1}); }

  void putIn(Record record) const { storeRelaxed(record[Lane::NotEnd], ~std::bit_cast<std::uint64_t>(*this)); }
};

inline bool isLive(Record heapRecord) { return heapRecord.end() >= kHeapSpace.start; }

}  // namespace belay::runtime
