// The address-space layout that checked code and the runtime share.
//
// Memory is cut into 64 KiB chunks. The chunk table tells how each chunk is divided into slots, and each slot has a
// record with the exact bounds of the block in it. A heap chunk has one slot per block. A chunk of stack or globals
// has one slot per 32-byte granule, and a block repeats its record in every granule that it covers.
//
// Every table reads as zero until it is written, and zero always means "nothing known, let it pass".
#pragma once

#include <cstdint>

namespace belay::abi {

using Address = std::uintptr_t;

inline constexpr std::uint64_t KiB = 1024, MiB = 1024 * KiB, GiB = 1024 * MiB, TiB = 1024 * GiB;

inline constexpr unsigned kAddressBits = 47;
inline constexpr Address kAddressMask = (Address{1} << kAddressBits) - 1;

inline constexpr unsigned kChunkShift = 16;
inline constexpr std::uint64_t kChunkSize = std::uint64_t{1} << kChunkShift;
inline constexpr std::uint64_t kChunkCount = std::uint64_t{1} << (kAddressBits - kChunkShift);

inline constexpr unsigned kGranuleShift = 5;
inline constexpr std::uint64_t kGranuleSize = std::uint64_t{1} << kGranuleShift;

/// The room that a local or global of `size` bytes takes: whole granules, with a spare byte for its end pointer.
constexpr std::uint64_t paddedSize(std::uint64_t size) { return (size + kGranuleSize) & ~(kGranuleSize - 1); }

/// Bits of `Chunk::flags`.
enum ChunkFlag : std::uint8_t {
  kContested = 1,  ///< A stray pointer has had a value in here, so a value alone does not name its block.
  kStack = 2,      ///< Locals live here. Their addresses repeat, so stored pointers to them carry a note.
  kFramesFit = 4,  ///< The records of the next chunk follow this one's, so a frame may start here.
};

/// An entry of the chunk table: `record = firstRecord + (offset in chunk * slotScale >> 32)`.
/// Checked code multiplies by the whole first word and shifts by `kScaledShift`; the flags are too small to count.
struct alignas(16) Chunk {
  std::uint8_t flags;
  std::uint8_t runtimeFlags;  ///< Checked code does not read these.
  std::uint32_t slotScale [[gnu::packed]];
  std::uint64_t firstRecord;
};
inline constexpr unsigned kScaledShift = 48;
static_assert(sizeof(Chunk) == 16);

/// Records are numbered, and each has one 8-byte word in each lane: `kRecordBase + 8 * record + kLaneSize * lane`.
enum class Lane : std::int8_t {
  Stamp = -1,  ///< Of a heap block; see losses.h.
  NotEnd,      ///< `~end`: adding an access's end to it carries exactly when the access overruns. Release collapses it.
  Start,       ///< The block's first byte.
  Identity,    ///< In the first granule of a local or global: the address of its `Variable`.
  // Only the runtime knows the rest.
  StrayLow,    ///< The lowest value that a pointer to the block has had.
  StrayHigh,   ///< The highest.
  Successor,   ///< The start of the block that `realloc` moved this one to.
  ProxyStamp,  ///< What checked code writes through a proxy.
  Proxy,       ///< The `NotEnd` word of a stand-in record that sends every access to the runtime. Its start is zero.
};
inline constexpr std::uint64_t kLaneSize = 64 * MiB;
constexpr std::uint64_t offsetOf(Lane lane) { return kLaneSize * static_cast<int>(lane); }

/// The `NotEnd` word of a local whose scope has ended in a frame that is still there.
inline constexpr std::uint64_t kScopeEnded = ~std::uint64_t{0};

/// Which block a pointer belongs to: a record number, plus `kStray` where the pointer's value would name another.
/// Scaling the number by eight drops that bit, so checks need not mask it.
/// Record 0 is that of all memory that no table describes.
enum class Provenance : std::uint64_t {
  ByValue = 0,  ///< Given to the runtime with a pointer that is no stray, it saves working out the record.
};
inline constexpr std::uint64_t kStray = std::uint64_t{1} << 63;

// Both bases fit in an instruction's 32-bit displacement, and so does the `Start` lane of record 0.
inline constexpr Address kRecordBase = 0x7bff'0000;
inline constexpr Address kChunkTable = 0x7fff'8000;

/// The record of the lowest chunk, which admits no access.
inline constexpr std::uint64_t kNullRecordNumber = (80 * TiB + GiB - kRecordBase) / 8;

/// Heap addresses are those that agree with `kHeapStart` from this bit up.
inline constexpr unsigned kHeapShift = 41;
inline constexpr Address kHeapStart = 82 * TiB;

/// One byte for each 8-byte word of memory, not zero where the pointer stored there has a note.
inline constexpr Address kNoteMap = 64 * TiB;
inline constexpr unsigned kNoteShift = 3;

/// The four bytes before the entry of every checked function that others can call.
inline constexpr std::uint32_t kCheckedFunctionMark = 0xbe1a'c0de;

/// The four bytes before those, where the function keeps the shadow up to date.
inline constexpr std::uint32_t kTracksUnsetMark = 0xbe1a'5e70;

/// The shadow has a byte for each byte of memory, at `kShadow + address % kShadowSize`. A clear bit means that the same
/// bit of memory is set; only the runtime knows what the others mean. Unless the kernel scatters a process unusually
/// far, no two of its mappings share a part. Within `kShadowMargin` of an address, the shadow may be taken as linear.
inline constexpr unsigned kShadowBits = 43;
inline constexpr std::uint64_t kShadowSize = std::uint64_t{1} << kShadowBits;
/// Processors tell cached lines apart by the low bits of their addresses, so those must differ.
inline constexpr std::uint64_t kShadowSkew = 2 * MiB;
inline constexpr Address kShadow = 48 * TiB + kShadowSkew;
inline constexpr std::uint64_t kShadowMargin = 64 * GiB;

/// Fresh memory holds this in each aligned word of four bytes, and has all bits of its shadow set. Its bytes are rare
/// in data, and each has its top bit set, so an unset pointer is negative.
inline constexpr std::uint32_t kFillPattern = 0xf6f4'f7f5;

/// Defined in a program that a build system runs to find something out. The runtime is silent there.
#define BELAY_PROBE_SYMBOL "__belay_probe"

/// In a static program, the values of the symbols with this name and a number spell the path of the `belay` command.
#define BELAY_TOOL_SYMBOL "__belay_tool"
inline constexpr unsigned kToolPathWords = 64;

/// Ends the name of every entry point, so that objects from a Belay with another ABI do not link.
#define BELAY_ABI_SUFFIX "_v2"

}  // namespace belay::abi
