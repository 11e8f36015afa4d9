#include "runtime/checks/deed.h"

#include "runtime/blocks/storage.h"
#include "runtime/checks/access.h"

namespace belay::runtime {
namespace {

std::uint64_t roomInBlock(Operand& operand) {
  const Address start = operand.value;
  const Block block = blockOf(operand.provenance);
  if (block.state == Block::State::Live && block.range.contains(start)) return block.range.end - start;
  if (judgeAccess(operand.provenance, start, 1, {})) return 0;
  operand.provenance = recordAt(start).provenance();
  return recordAt(start).end() - start;
}

}  // namespace

void Deed::blame(Finding& finding) const {
  finding.site = site;
  finding.related = passedAt;
  if (passedAt != nullptr) finding.relation = "the arguments are passed here";
}

void Deed::blame(Finding& finding, const Operand& operand) const {
  blame(finding);
  finding.argumentText = operand.argument->text.get();
  blameArgument(finding, operand.argument->number != kUnknownArgument.number ? operand.argument->number : 0);
}

std::uint64_t roomOf(Operand& operand) {
  const auto number = static_cast<std::uint64_t>(operand.provenance);
  const Record record(number);
  std::uint64_t bytes = (number & abi::kStray) == 0 && record.admits(operand.value, 1) ? record.end() - operand.value
                                                                                       : roomInBlock(operand);
  if (loadRelaxed(anyPoison)) {  // no farther ahead, or a short string in a large arena would cost as much as the arena
    const Range ahead{operand.value, operand.value + std::min(bytes, kChunkSize)};
    bytes = findPoison(ahead).value_or(operand.value + bytes) - operand.value;
  }
  const std::uint64_t member = operand.argument->memberSize;
  return member != 0 ? std::min(bytes, member) : bytes;
}

std::uint64_t readableRoomOf(Operand& operand) {
  if (operand.argument->memberSize != 0 || !isMapping(Record::of(operand.provenance))) return roomOf(operand);
  const Block block = blockOf(operand.provenance);
  const bool isInside = block.state == Block::State::Live && block.readable().contains(operand.value);
  return isInside ? block.readable().end - operand.value : roomOf(operand);
}

void reportOverrun(const Deed& deed, const Operand& operand, std::uint64_t size, bool write, std::string_view reason) {
  const Address start = operand.value;
  Finding finding = judgeAccess(operand.provenance, start, size, deed.caller())
                        .value_or(Finding{.kind = Kind::OutOfBounds,
                                          .caller = deed.caller(),
                                          .address = start,
                                          .size = size,
                                          .block = blockOf(operand.provenance)});
  finding.operation = operationName(write);
  if (finding.kind == Kind::OutOfBounds && finding.reason.empty()) finding.reason = reason;
  if (const std::uint64_t member = operand.argument->memberSize;
      finding.kind == Kind::OutOfBounds && member != 0 && size > member) {
    finding.member = Member{.name = operand.argument->text.get(), .range = {start, start + member}};
  }
  deed.blame(finding, operand);
  reportAccess(finding);
}

void reportOverlap(const Deed& deed, Range shared) {
  Finding finding{.kind = Kind::BadArgument,
                  .caller = deed.caller(),
                  .operation = "write",
                  .reason = "overlap",
                  .address = shared.start,
                  .size = shared.size(),
                  .block = blockOf(deed.buffer.provenance)};
  deed.blame(finding, deed.buffer);
  reportAccess(finding);
}

}  // namespace belay::runtime
