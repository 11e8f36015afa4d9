#include "runtime/checks/heap_calls.h"

#include "runtime/blocks/passed_pointers.h"
#include "runtime/blocks/storage.h"
#include "runtime/blocks/strays.h"
#include "runtime/checks/access.h"
#include "runtime/findings/report.h"

namespace belay::runtime {
namespace {

/// A block whose release has been refused is no leak as well.
void excuse(const Block& block) {
  if (!block.onHeap()) return;
  if (const std::optional<Record> record = liveBlockAt(block.range.start)) addRemark(*record, kIgnored);
}

/// How the release differs from the allocation; empty if it does not.
std::string_view mismatch(const Release& how, const Block& block) {
  if (how.allocator != block.origin.allocator) return "form";
  if (how.alignment != block.origin.alignment()) return "alignment";
  return how.size != Release::kUnstated && how.size != block.range.size() ? "size" : "";
}

/// Whether a pointer that is not at its block's start is where a confused `new` or `delete` would put it: on the
/// other side of an array's length, or at a base class.
bool isMisplacedByMismatch(Address pointer, const Release& how, const Block& block) {
  const std::uint64_t distance = std::max(pointer, block.range.start) - std::min(pointer, block.range.start);
  const bool acrossLength =
      distance == 8 || distance == 16 || distance == std::max(block.origin.alignment(), how.alignment);
  if (how.allocator != block.origin.allocator) {
    return acrossLength &&
           (pointer > block.range.start ? block.origin.allocator : how.allocator) == Allocator::NewArray;
  }
  return how.allocator == Allocator::New && block.range.contains(pointer) && distance % alignof(int) == 0 &&
         mismatch(how, block) == "size";
}

}  // namespace

bool mayDestroy(Address object, Provenance provenance, bool readsLength, const abi::Site& site, CallPoint caller) {
  const std::uint64_t length = readsLength ? sizeof(std::size_t) : 0;
  std::optional<Finding> finding = judgeAccess(provenance, object - length, readsLength ? length : 1, caller);
  if (!finding) return true;
  const Block block = finding->block;
  *finding = {.kind = Kind::InvalidFree,
              .caller = caller,
              .operation = readsLength ? "delete[]" : "delete",
              .address = object,
              .site = &site,
              .block = block};
  if (block.state == Block::State::Freed) {
    finding->kind = Kind::DoubleFree;
  } else if (block.onHeap() && object == block.range.start) {
    finding->kind = Kind::AllocMismatch;
    finding->reason = "form";
  } else {
    finding->reason = block.onHeap() ? "outside" : "not-heap";
  }
  report(*finding);
  excuse(block);
  return false;
}

std::optional<Record> examineRelease(Address pointer, Release how, CallPoint caller) {
  if (pointer == self().unset.lastValue && !kHeapSpace.contains(pointer)) return std::nullopt;  // reported as unset
  const Record byValue = kHeapSpace.contains(pointer) ? heapRecordAt(pointer) : recordAt(pointer);
  Record record = takeReleased(pointer).value_or(byValue);
  if (isPiece(record)) record = byValue;
  if (lostStrayExplains(Provenance{record.number() | abi::kStray}, pointer, 0)) record = byValue;
  const Block block = blockOf(record.provenance());
  Finding finding{.kind = Kind::InvalidFree,
                  .caller = caller,
                  .operation = how.operation,
                  .reason = "not-heap",
                  .address = pointer,
                  .block = block};
  if (how.size != Release::kUnstated) finding.size = how.size;
  if (how.alignment != 0) finding.alignment = how.alignment;

  const bool meant = block.onHeap() && (pointer == block.range.start || isMisplacedByMismatch(pointer, how, block));
  if (meant && block.state == Block::State::Freed) {
    finding.kind = Kind::DoubleFree;
    finding.reason = {};
  } else if (meant) {
    finding.kind = Kind::AllocMismatch;
    finding.reason = mismatch(how, block);
    if (!finding.reason.empty()) report(finding);
    forgetParts(block.range);
    return record;
  } else if (block.onHeap()) {
    finding.reason = block.range.holds(pointer, 0) ? "interior" : "outside";
  }
  report(finding);
  excuse(block);
  return std::nullopt;
}

}  // namespace belay::runtime
