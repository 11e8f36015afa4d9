#include "runtime/checks/access.h"

#include "abi/entry_points.h"
#include "runtime/blocks/mappings.h"
#include "runtime/blocks/passed_pointers.h"
#include "runtime/blocks/strays.h"
#include "runtime/findings/report.h"

namespace belay::runtime {
namespace {

using abi::Access;
using State = Block::State;

/// Takes the faulty writes that would do harm, in its middle third. Nothing reads it.
alignas(kPageSize) char sink[3 * abi::kLargestGroup];

constexpr std::uint64_t kLongestRunaway = 4 * MiB;

/// A fiber that never finishes leaves its locals behind, and its stack may then serve as ordinary memory.
bool mayBeAbandoned(const Block& local, Address stackPointer) {
  if (local.variable == nullptr || local.variable->storage >= abi::Storage::Global) return false;
  if ((loadRelaxed(chunkOf(local.range.start).flags) & abi::kStack) == 0) return false;
  for (const Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    if (thread->stack.contains(local.range.start)) return false;
  }
  if (kHeapSpace.contains(local.range.start)) return !spanOf(local.range.start).range().contains(stackPointer);
  return local.range.start - stackPointer > 8 * MiB;
}

bool isNearNull(Address address) { return address + kChunkSize < 2 * kChunkSize; }

/// Null plus an address is how some programs make a pointer from an integer.
bool isUsableAddress(Address address, std::uint64_t size) {
  if (isNearNull(address) || address > abi::kAddressMask) return false;
  const Record record = recordAt(address);
  return record.isBlank() ? !isReserved(address) && isMapped(address) : record.admits(address, size);
}

/// Whether the bytes are in the block's own slot, where a write hurts nothing else.
bool staysInSlot(const Block& block, Address address, std::uint64_t size) {
  if (!block.exists() || block.range.start == 0) return false;
  if (block.isMapped()) return block.state == State::Live && block.readable().holds(address, size);
  if (!block.onHeap() && block.variable == nullptr) return false;
  if (!block.onHeap()) {
    return Range{block.range.start, block.range.start + abi::paddedSize(block.range.size())}.holds(address, size) &&
           !recordAt(block.range.start).isBlank();
  }
  const Record own = recordAt(block.range.start);
  return size < kHeapSpace.size() && kHeapSpace.holds(address, size) && recordAt(address) == own &&
         recordAt(address + size - 1) == own;
}

std::optional<Finding> judgePoison(const Block& block, Address address, std::uint64_t size, CallPoint caller) {
  const std::optional<Address> poisoned = findPoison({address, address + size});
  if (!poisoned) return std::nullopt;
  return Finding{.kind = poisonAt(*poisoned) == Poison::Released ? Kind::UseAfterFree : Kind::OutOfBounds,
                 .caller = caller,
                 .reason = "poisoned",
                 .address = address,
                 .size = size,
                 .block = block.exists() ? block : blockOf(recordAt(address).provenance())};
}

bool readsTailOfMapping(const Finding& finding) {
  return finding.block.isMapped() && finding.kind == Kind::OutOfBounds && finding.operation == operationName(false) &&
         !finding.member && finding.reason != "poisoned" &&
         finding.block.readable().holds(finding.address.value_or(0), finding.size.value_or(1));
}

void describe(Finding& finding, const Access& access) {
  finding.site = &access.site;
  finding.operation = operationName((access.flags & abi::kWrite) != 0);
  if (access.argument != 0) blameArgument(finding, access.argument);
  if ((access.flags & abi::kReadsString) != 0 && finding.kind == Kind::OutOfBounds && finding.reason.empty() &&
      finding.block.range.contains(finding.address.value_or(0))) {
    finding.reason = "unterminated";
  }
}

/// The fault that the processor would raise for an access that lies in its block, or in none.
std::optional<Finding> foreseeFault(Provenance provenance, const Access& access, Address address, CallPoint caller) {
  const Block block = blockOf(provenance);
  if ((access.flags & abi::kMayFault) == 0 ||
      (block.exists() ? (access.flags & abi::kWrite) == 0 : isUsableAddress(address, access.size))) {
    return std::nullopt;
  }
  return Finding{.kind = Kind::WildPointer,
                 .caller = caller,
                 .reason = block.exists() ? "protected" : "unmapped",
                 .address = address,
                 .size = access.size,
                 .block = block};
}

[[gnu::noinline, clang::preserve_all]] Address checkEach(Provenance provenance, const Access* access, Address base) {
  Address result = base;
  for (;; ++access) {
    const Address address = base + access->offset;
    std::optional<Finding> finding = judgeAccess(provenance, address, access->size, BELAY_CALLER());
    if (!finding) finding = foreseeFault(provenance, *access, address, BELAY_CALLER());
    if (finding) {
      describe(*finding, *access);
      // Where there is no block at all, the program cannot sensibly go on.
      const bool hasNoBlock = finding->block.state == State::Null || finding->block.state == State::Unknown;
      if (!hasNoBlock && !staysInSlot(finding->block, address, access->size)) {
        result = addressOf(sink) + abi::kLargestGroup + address % kPageSize - access->offset;  // as well aligned
      }
      reportAccess(*finding);
    }
    if ((access->flags & abi::kMoreFollow) == 0) return result;
  }
}

[[gnu::noinline, clang::preserve_all]] std::uint64_t checkRange(Provenance provenance, const Access* access,
                                                                Address start, std::uint64_t size, Address frame) {
  std::optional<Finding> finding = judgeAccess(provenance, start, size, CallPoint::callerOf(frame));
  if (!finding) return size;
  describe(*finding, *access);
  reportAccess(*finding);
  const Block& block = finding->block;
  if (staysInSlot(block, start, size)) return size;
  return block.state == State::Live && block.range.contains(start) ? std::min(size, block.range.end - start) : 0;
}

/// The test that optimised code makes inline, on the real record. A known variable fails it.
[[gnu::always_inline]] inline bool plainlyAdmits(Provenance provenance, Address address, std::uint64_t size) {
  const auto number = static_cast<std::uint64_t>(provenance);
  if ((number & abi::kStray) == 0) return Record(number).admits(address, size);
  const Record record = Record::of(provenance);
  return record != Record() && record.admits(address, size) && !loadRelaxed(anyPoison);
}

[[gnu::noinline, clang::preserve_all]] void reportSubscript(Provenance provenance, const abi::Subscript& subscript,
                                                            Address element, std::int64_t index, std::uint64_t count,
                                                            Address frame) {
  const Address start = element - index * subscript.elementSize;
  const Block block = blockOf(provenance);
  // A dead or null block is the greater fault, and the access's own check reports it.
  if (block.state != State::Live && block.state != State::Unknown) return;
  Finding finding{
      .kind = Kind::OutOfBounds,
      .caller = CallPoint::callerOf(frame),
      .address = element,
      .size = subscript.elementSize,
      .block = block,
      .member = Member{subscript.array.get(), {start, start + count * subscript.elementSize}, index, count}};
  describe(finding, subscript.access);
  reportAccess(finding);
}

}  // namespace

std::optional<Finding> judgeAccess(Provenance provenance, Address address, std::uint64_t size, CallPoint caller) {
  if (size == 0) return std::nullopt;
  if (const Record record = Record::of(provenance); isPiece(record)) {
    provenance = judgeOfPiece(record, address).provenance();
  }
  const Block block = blockOf(provenance);
  if (block.state == State::Unknown || (block.state == State::Live && block.range.holds(address, size))) {
    return judgePoison(block, address, size, caller);
  }
  if (block.isMapped() && mayReachFromMapping(block, address, size)) return std::nullopt;
  if (block.state == State::Null ? isUsableAddress(address, size) : lostStrayExplains(provenance, address, size)) {
    return std::nullopt;
  }
  const bool cameWithPointer = (static_cast<std::uint64_t>(provenance) & abi::kStray) != 0;
  if (!cameWithPointer && mayBeAbandoned(block, stackPointer())) return std::nullopt;
  Finding finding{.kind = Kind::OutOfBounds, .caller = caller, .address = address, .size = size, .block = block};
  switch (block.state) {
    case State::Null:
      finding.kind = isNearNull(address) || address <= abi::kAddressMask ? Kind::NullDereference : Kind::WildPointer;
      if (finding.kind == Kind::WildPointer) finding.reason = "unmapped";
      break;
    case State::Unallocated:
      finding.kind = Kind::WildPointer;
      finding.reason = kHeapSpace.contains(address) ? "unallocated" : "unmapped";
      break;
    case State::Freed: finding.kind = Kind::UseAfterFree; break;
    case State::Ended: finding.kind = Kind::UseAfterScope; break;
    default: break;
  }
  return finding;
}

void reportAccess(const Finding& finding) {
  if (readsTailOfMapping(finding)) return;
  const Address start = finding.address.value_or(0);
  Thread& thread = self();
  const bool walksOn = start != thread.lastFault.start && start - thread.lastFault.start + kPageSize < 2 * kPageSize;
  thread.faultyReadsInARow = walksOn && finding.operation == operationName(false) ? thread.faultyReadsInARow + 1 : 0;
  thread.lastFault = {start, start + std::clamp<std::uint64_t>(finding.size.value_or(1), 1, abi::kAddressMask)};
  if (finding.kind != Kind::OutOfBounds || !thread.missingElement.contains(start)) report(finding);
  // A plain build would have met unmapped memory long since, but this heap has none.
  if (thread.faultyReadsInARow == kLongestRunaway && finding.kind == Kind::OutOfBounds) {
    if (const int status = conclude(0); status != 0) {
      printError("belay: the program cannot go on: it is reading ever farther from that block\n");
      exitNow(status);
    }
  }
}

void blameArgument(Finding& finding, unsigned number) {
  finding.callee = finding.site->scope.get()->callee.get();
  finding.argument = number;
  if (finding.kind == Kind::NullDereference && finding.address == 0) {
    finding.kind = Kind::BadArgument;
    finding.reason = "null";
  }
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

Address belay_access(Provenance provenance, const Access* accesses, Address base) {
  for (const Access* access = accesses;
       (access->flags & kMayFault) == 0 && plainlyAdmits(provenance, base + access->offset, access->size); ++access) {
    if ((access->flags & kMoreFollow) == 0) return base;
  }
  [[clang::musttail]] return checkEach(provenance, accesses, base);
}

std::uint64_t belay_range(Provenance provenance, const Access* access, Address start, std::uint64_t size) {
  if (size == 0 || plainlyAdmits(provenance, start, size)) return size;
  return checkRange(provenance, access, start, size, BELAY_FRAME());
}

void belay_subscript(Provenance provenance, const Subscript* subscript, Address element, std::int64_t index,
                     std::uint64_t count) {
  reportSubscript(provenance, *subscript, element, index, count, BELAY_FRAME());
}

}  // namespace belay::abi
