// The calls by which programs tell the sanitizers about their memory. Belay claims to be none of them, but where the
// calls are compiled in they mean the same.
#include <cstring>

#include "runtime/blocks/storage.h"
#include "runtime/checks/unset_uses.h"
#include "runtime/findings/fuzzing.h"
#include "runtime/leaks/search.h"
#include "runtime/leaks/stamps.h"
#include "runtime/platform/linkage.h"
#include "runtime/threads/callers.h"
#include "runtime/unset/settle.h"

using namespace belay::runtime;

namespace {

Range rangeAt(const volatile void* start, std::size_t size) { return {addressOf(start), addressOf(start) + size}; }

/// The first byte that is poisoned, or outside the block that the range starts in.
std::optional<Address> firstUnusable(Range range) {
  if (range.empty()) return std::nullopt;
  const Record record = recordAt(range.start);
  if (!record.admits(range.start, 1)) return range.start;
  if (const std::optional<Address> poisoned = findPoison(range.within({0, record.end()}))) return poisoned;
  return record.end() < range.end ? std::optional(record.end()) : std::nullopt;
}

/// A container's elements have moved within its buffer.
void moveElements(Range before, Range after) {
  changePoison(before.within({0, after.start}), Poison::Spare);
  changePoison(before.within({after.end, before.end}), Poison::Spare);
  changePoison(after.within({0, before.start}), Poison::None);
  changePoison(after.within({before.end, after.end}), Poison::None);
}

/// The part of the range whose state is kept.
Range trackedPart(Range range) {
  return anyCodeTracksUnset && range.size() <= kLargestShadowed
             ? range.within(holderOf(Provenance::ByValue, range.start).range)
             : Range{};
}

}  // namespace

// Weak, since a program may bring stubs of its own.
#define BELAY_SANITIZER_CALL extern "C" BELAY_EXPORT [[gnu::weak]]

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

BELAY_SANITIZER_CALL void __asan_poison_memory_region(const volatile void* start, std::size_t size) {
  self();
  changePoison(rangeAt(start, size), Poison::Released);
}

BELAY_SANITIZER_CALL void __asan_unpoison_memory_region(const volatile void* start, std::size_t size) {
  self();
  changePoison(rangeAt(start, size), Poison::None);
}

BELAY_SANITIZER_CALL int __asan_address_is_poisoned(const volatile void* address) {
  self();
  return firstUnusable(rangeAt(address, 1)) ? 1 : 0;
}

BELAY_SANITIZER_CALL void* __asan_region_is_poisoned(void* start, std::size_t size) {
  self();
  return at<void>(firstUnusable(rangeAt(start, size)).value_or(0));
}

BELAY_SANITIZER_CALL void __sanitizer_annotate_contiguous_container(const void* start, const void* /*end*/,
                                                                    const void* oldEnd, const void* newEnd) {
  self();
  moveElements({addressOf(start), addressOf(oldEnd)}, {addressOf(start), addressOf(newEnd)});
}

BELAY_SANITIZER_CALL void __sanitizer_annotate_double_ended_contiguous_container(
    const void* /*start*/, const void* /*end*/, const void* oldStart, const void* oldEnd, const void* newStart,
    const void* newEnd) {
  self();
  moveElements({addressOf(oldStart), addressOf(oldEnd)}, {addressOf(newStart), addressOf(newEnd)});
}

BELAY_SANITIZER_CALL int __sanitizer_verify_contiguous_container(const void* start, const void* middle,
                                                                 const void* end) {
  self();
  for (Address spare = addressOf(middle); spare < addressOf(end); ++spare) {
    if (!findPoison({spare, spare + 1})) return 0;
  }
  return findPoison({addressOf(start), addressOf(middle)}) ? 0 : 1;
}

// Stacks need no announcement. The bounds go only from one of these calls to the next.
BELAY_SANITIZER_CALL void __sanitizer_start_switch_fiber(void** saved, const void* /*stack*/, std::size_t /*size*/) {
  if (saved == nullptr) return;
  *saved = nullptr;
  markSet(addressOf(saved), sizeof *saved);
}

BELAY_SANITIZER_CALL void __sanitizer_finish_switch_fiber(void* /*saved*/, const void** oldStack,
                                                          std::size_t* oldSize) {
  const Range stack = self().stack;
  if (oldStack != nullptr) *oldStack = at<void>(stack.start);
  if (oldSize != nullptr) *oldSize = stack.size();
}

BELAY_SANITIZER_CALL void __lsan_ignore_object(const void* pointer) {
  if (const std::optional<Record> record = liveBlockAt(addressOf(pointer))) addRemark(*record, kIgnored);
}

BELAY_SANITIZER_CALL void __lsan_disable() {
  Thread& thread = self();
  ++thread.ignoringDepth;
  thread.remarksAtBirth = kIgnored;
}

BELAY_SANITIZER_CALL void __lsan_enable() {
  Thread& thread = self();
  if (thread.ignoringDepth != 0) --thread.ignoringDepth;
  if (thread.ignoringDepth == 0) thread.remarksAtBirth = 0;
}

BELAY_SANITIZER_CALL void __lsan_do_leak_check() {
  self();
  searchForLeaks(Occasion::Ending, BELAY_OWN_ROOTS());
}

BELAY_SANITIZER_CALL int __lsan_do_recoverable_leak_check() {
  self();
  fuzzer.isAskingForLeaks = fuzzer.saveInput != nullptr;
  searchForLeaks(Occasion::Asked, BELAY_OWN_ROOTS());
  fuzzer.isAskingForLeaks = false;
  return takeLostCount() != 0 ? 1 : 0;
}

// All memory outside the heap is a root anyway.
BELAY_SANITIZER_CALL void __lsan_register_root_region(const void* start, std::size_t /*size*/) {
  if (const std::optional<Record> record = liveBlockAt(addressOf(start))) addRemark(*record, kRootRegion);
}

BELAY_SANITIZER_CALL void __lsan_unregister_root_region(const void* start, std::size_t /*size*/) {
  if (const std::optional<Record> record = liveBlockAt(addressOf(start))) dropRemark(*record, kRootRegion);
}

BELAY_SANITIZER_CALL void __msan_unpoison(const volatile void* start, std::size_t size) {
  if (anyCodeTracksUnset) markSet(addressOf(start), size);
}

BELAY_SANITIZER_CALL void __msan_unpoison_string(const volatile char* text) {
  __msan_unpoison(text, std::strlen(at<char>(addressOf(text))) + 1);
}

// The bytes keep their values, so there is no pattern to tell what plain code writes later.
BELAY_SANITIZER_CALL void __msan_poison(const volatile void* start, std::size_t size) {
  const Range range = trackedPart(rangeAt(start, size));
  if (!range.empty()) std::memset(shadowOf(range.start), kComputed, range.size());
}

BELAY_SANITIZER_CALL void __msan_allocated_memory(const volatile void* start, std::size_t size) {
  if (const Range range = trackedPart(rangeAt(start, size)); !range.empty()) fillFresh(range);
}

BELAY_SANITIZER_CALL std::intptr_t __msan_test_shadow(const volatile void* start, std::size_t size) {
  const Range range = trackedPart(rangeAt(start, size));
  const Range run = range.empty() ? range : firstUnsetRun(holderOf(Provenance::ByValue, range.start), range, false);
  return run.empty() ? -1 : static_cast<std::intptr_t>(run.start - addressOf(start));
}

BELAY_SANITIZER_CALL void __msan_check_mem_is_initialized(const volatile void* start, std::size_t size) {
  const Range range = trackedPart(rangeAt(start, size));
  if (range.empty()) return;
  checkBytesSet({.kind = Kind::Uninitialized, .caller = BELAY_CALLER(), .callee = "__msan_check_mem_is_initialized"},
                belay::abi::UseKind::String, Provenance::ByValue, range);
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
