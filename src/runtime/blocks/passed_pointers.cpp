#include "runtime/blocks/passed_pointers.h"

#include "runtime/blocks/strays.h"

namespace belay::runtime {
namespace {

constexpr std::uint32_t kBytes = 1U << 17;  // marks the index of a struct that is passed in memory

template <typename Matches>
PassedPointer* take(Thread& thread, Matches matches) {
  for (std::uint32_t inUse = thread.passedInUse; inUse != 0; inUse &= inUse - 1) {
    const unsigned slot = __builtin_ctz(inUse);
    if (!matches(thread.passed[slot])) continue;
    thread.passedInUse &= ~(1U << slot);
    return &thread.passed[slot];
  }
  return nullptr;
}

PassedPointer* take(Thread& thread, Address callee, std::uint32_t index) {
  return take(thread, [=](const PassedPointer& passed) { return passed.callee == callee && passed.index == index; });
}

/// Loads of stack addresses look for a note anyway, so only strays in flight need a stack chunk to be contested.
void settle(const Thread& thread, Address value) {
  const auto returning = [](const ReturnedPointer& returned) { return returned.frame != 0; };
  if (thread.passedInUse != 0 || !thread.stack.contains(value) || std::ranges::any_of(thread.returned, returning)) {
    return;
  }
  if (std::uint8_t& flags = chunkOf(value).flags; (loadRelaxed(flags) & abi::kStack) != 0 && !holdsParts(value)) {
    clearFlags(flags, abi::kContested);
  }
}

bool isChecked(Address function) {
  return isMapped(function - sizeof abi::kCheckedFunctionMark) && isMapped(function) &&
         at<std::uint32_t>(function)[-1] == abi::kCheckedFunctionMark;
}

[[gnu::noinline, clang::preserve_all]] void passUnusual(Address value, Provenance provenance, Address callee,
                                                        std::uint32_t index) {
  const Record record = Record::of(provenance);
  if (!isStray(value, record)) return;
  registerStray(value, record);
  if ((index & abi::kVariadic) == 0 || isChecked(callee)) {
    putPassed(self(), {callee, value, record.provenance(), index});
  }
}

[[gnu::noinline, clang::preserve_all]] Provenance receiveContested(Address value, Address callee, std::uint32_t index,
                                                                   std::uint32_t flags) {
  const std::optional<Record> record = takePassed(self(), value, callee, index);
  return record ? strayProvenance(value, *record, flags) : provenanceAt(value);
}

[[gnu::noinline, clang::preserve_all]] Provenance collectContested(Address value, Address frame, std::uint32_t flags) {
  Thread& thread = self();
  for (ReturnedPointer& returned : thread.returned) {
    if (returned.frame != frame || returned.value != value) continue;
    returned.frame = 0;
    settle(thread, value);
    return strayProvenance(value, Record::of(returned.provenance), flags);
  }
  // A pool returns the piece that it has just announced, though it may be where the storage starts.
  if (const Record piece = thread.pools.latest;
      thread.pools.isReturned && piece.start() == value && !isInPool(thread)) {
    thread.pools.isReturned = false;
    if (isStray(value, piece)) return strayProvenance(value, piece, flags);
  }
  return provenanceAt(value);
}

[[gnu::noinline, clang::preserve_all]] void yieldUnusual(Address value, Provenance provenance, Address frame) {
  Record record = provenance == Provenance::ByValue ? recordAt(value) : Record::of(provenance);
  const Range frameRange{stackPointer(), frame};
  if (isPiece(record) && frameRange.contains(record.start())) record = storageOf(record);
  const bool dying = frameRange.contains(record.start()) && record.use() == ZoneUse::Granules;
  if (!dying && !isStray(value, record)) return;
  if (dying) record = tombstoneOf(blockOf(record.provenance()).variable);
  registerStray(value, record);
  Thread& thread = self();
  const Address caller = *at<Address>(frame);
  for (ReturnedPointer& stale : thread.returned) {
    if (stale.value == value) stale.frame = 0;
  }
  ReturnedPointer* entry = std::ranges::find(thread.returned, 0, &ReturnedPointer::frame);
  if (entry == std::end(thread.returned)) entry = &thread.returned[thread.nextReturned++ % Thread::kReturned];
  *entry = {caller, value, record.provenance()};
}

bool isContested(Address value) { return (loadRelaxed(chunkOf(value).flags) & abi::kContested) != 0; }

}  // namespace

// Plain callees leave their entries behind, so entries give way in turn once all are taken.
void putPassed(Thread& thread, const PassedPointer& passed) {
  take(thread, passed.callee, passed.index);
  const unsigned vacant = std::countr_one(thread.passedInUse);
  const unsigned slot = vacant < Thread::kPassed ? vacant : thread.nextPassed++ % Thread::kPassed;
  thread.passed[slot] = passed;
  thread.passedInUse |= 1U << slot;
}

std::optional<Record> takePassed(Thread& thread, Address value, Address callee, std::uint32_t index) {
  const PassedPointer* passed = take(thread, callee, index);
  if (passed == nullptr || passed->value != value) return std::nullopt;
  settle(thread, value);
  return Record::of(passed->provenance);
}

const PassedPointer* takePassedBytes(Address callee, std::uint32_t index) {
  return take(self(), callee, index | kBytes);
}

std::optional<Record> takeReleased(Address value) { return takePassed(self(), value, abi::kAllocatorCallee, 0); }

std::optional<Record> takeVariadic(Address value, Address location) {
  Thread& thread = self();
  // The register save area and the overflow area are on the stack, in no variable.
  if (thread.passedInUse == 0 || !thread.stack.contains(location) || !recordAt(location).isBlank()) return std::nullopt;
  const PassedPointer* passed = take(thread, [value](const PassedPointer& entry) {
    return (entry.index & abi::kVariadic) != 0 && entry.value == value;
  });
  return passed != nullptr ? std::optional(Record::of(passed->provenance)) : std::nullopt;
}

}  // namespace belay::runtime

namespace belay::abi {

using namespace runtime;

void belay_pass(Address value, Provenance provenance, Address callee, std::uint32_t index) {
  if (provenance != Provenance::ByValue && !isPlainlyHome(value, provenance)) [[clang::musttail]]
    return passUnusual(value, provenance, callee, index);
}

Provenance belay_receive(Address value, Address callee, std::uint32_t index, std::uint32_t flags) {
  if (isContested(value)) [[clang::musttail]]
    return receiveContested(value, callee, index, flags);
  return recordAt(value).provenance();
}

void belay_yield(Address value, Provenance provenance, Address frame) {
  const bool isHome = provenance == Provenance::ByValue || isPlainlyHome(value, provenance);
  if (!isHome || Range{stackPointer(), frame}.contains(value)) [[clang::musttail]]
    return yieldUnusual(value, provenance, frame);
}

Provenance belay_collect(Address value, Address frame, std::uint32_t flags) {
  if (isContested(value)) [[clang::musttail]]
    return collectContested(value, frame, flags);
  return recordAt(value).provenance();
}

void belay_passBytes(Address from, Provenance holder, Address callee, std::uint32_t index) {
  putPassed(self(), {callee, from, holder, index | kBytes});
}

}  // namespace belay::abi
