#include "tool/wording/leaks.h"

#include <llvm/Support/FormatVariadic.h>

#include "tool/finding/place.h"
#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

/// The library function that the place calls, ready to print; empty if the place acts itself.
std::string libraryOf(const Finding& finding) {
  const Frame* entry = libraryEntryOf(finding.stack);
  if (entry != nullptr && !entry->function.empty()) return code(entry->function);
  const bool namesLibrary = finding.loss->pointer.empty() && finding.reason != Reason::Passed;
  return namesLibrary && !finding.callee.empty() ? code(finding.callee) : "";
}

std::string howLost(const Finding& finding) {
  const std::string library = libraryOf(finding);
  const std::string inside = library.empty() ? "" : " inside " + library;
  const bool isNamed = !finding.loss->pointer.empty() && (library.empty() || finding.reason == Reason::Thrown);
  const std::string pointer = isNamed ? code(finding.loss->pointer) : "the last pointer";
  const std::string callee = finding.callee.empty() ? "a function" : code(finding.callee);
  switch (finding.reason) {
    case Reason::Overwritten:
      return pointer + " is overwritten" + (isNamed && !finding.callee.empty() ? " by " + callee : inside);
    case Reason::Scope: return pointer + " goes out of scope" + inside;
    case Reason::Dropped: return pointer + " is dropped from its container" + inside;
    case Reason::Thrown: return pointer + " goes out of scope through an exception";
    case Reason::Jumped: return pointer + " goes out of scope through a jump";
    case Reason::Ignored: return (isNamed ? "the result of " + pointer : "a result") + " is ignored";
    case Reason::Passed:
      return (isNamed ? "the result of " + pointer : "a result") + " is passed to " + callee + " and not kept";
    default: break;
  }
  const std::string& owner = placeOf(finding.stack).text;
  return (library.empty() && !owner.empty() ? code(owner) + " is freed with the last pointer in it"
                                            : "the block that holds the last pointer is freed") +
         inside;
}

std::string described(const Finding& finding) {
  const std::uint64_t address = finding.address.value_or(0);
  const std::string start = llvm::formatv("{0:x}", address).str();
  if (!finding.block) return start + (address == 0 ? " is null" : " is in no block that Belay knows");
  const Block& block = *finding.block;
  std::string state = block.freed ? " that has been freed" : "";
  if (finding.reason == Reason::DescribedDead) state = ", which has left scope";
  const std::string name = blockName(block) + (block.size ? " of " + bytes(*block.size) : "") + state;
  if (!block.start || !block.size) return start + " points into " + name;
  if (address < *block.start) return start + " is " + bytes(*block.start - address) + " before " + name;
  const std::uint64_t offset = address - *block.start;
  if (offset > *block.size) return start + " is " + bytes(offset - *block.size) + " past the end of " + name;
  return start + (offset == 0 ? " is the start of " : " is " + bytes(offset) + " into ") + name;
}

}  // namespace

bool standsOnAllocation(const Finding& finding) {
  return finding.reason == Reason::Unknown || finding.reason == Reason::Untracked ||
         finding.reason == Reason::Reachable;
}

std::string leakHeadline(const Finding& finding) {
  if (!finding.loss) return described(finding);
  const Loss& loss = *finding.loss;
  if (finding.reason == Reason::Reachable) {
    return counted(loss.blocks, "block") + " from here, with " + bytes(loss.bytes) +
           (loss.blocks == 1 ? ", is" : ", are") + " still reachable at exit";
  }
  if (finding.reason == Reason::Untracked) return "the block that is allocated here leaks";
  if (finding.reason == Reason::Unknown) {
    return "the block that is allocated here leaks; its last pointer was lost in unchecked code, or as an integer";
  }
  std::string what = loss.blocks == 1 ? "a block of " + bytes(loss.bytes) : counted(loss.blocks, "block");
  if (loss.cycleLength != 0) what = "a cycle of blocks";
  return howLost(finding) + ", which leaks " + what;
}

std::vector<std::string> describeLoss(const Finding& finding) {
  if (!finding.loss || finding.isNote) return {};
  const Loss& loss = *finding.loss;
  return {counted(loss.blocks, "block") + " and " + bytes(loss.bytes) + " in all" +
          (loss.repeats != 0 ? ", over " + counted(loss.repeats + 1, "time") : "")};
}

std::vector<std::string> describeCycle(const Finding& finding) {
  std::vector<std::string> lines;
  if (!finding.loss) return lines;
  const Loss& loss = *finding.loss;
  for (const auto& [block, offset] : loss.cycle) {
    const std::size_t number = lines.size() + 1;
    std::string line = llvm::formatv("block {0} ({1}{2}", number, block.type.empty() ? "" : code(block.type) + ", ",
                                     bytes(block.size.value_or(0)));
    if (block.allocated && !block.allocated->stack.empty()) {
      line += ", from " + placeOf(block.allocated->stack).location();
    }
    line += ") points to block " + std::to_string(number == loss.cycleLength ? 1 : number + 1);
    lines.push_back(line + (offset ? " at its offset " + std::to_string(*offset) : ""));
  }
  if (loss.cycleLength > lines.size()) {
    lines.push_back(llvm::formatv("and so on to block {0}, which points to block 1", loss.cycleLength));
  }
  return lines;
}

}  // namespace belay::tool
