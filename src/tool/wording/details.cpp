#include "tool/wording/details.h"

#include <llvm/Support/FormatVariadic.h>

#include "tool/finding/geometry.h"
#include "tool/finding/record.h"
#include "tool/wording/leaks.h"
#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

std::string operationLine(const Finding& finding) {
  const char* preposition = " at ";
  std::string line = nameOf(finding.operation).str();
  if (finding.isRelease()) {
    if (finding.operation != Operation::Release) line = code(line);
    preposition = " of ";
  } else if (finding.reason == Reason::Overlap) {
    line = bytes(finding.size) + " both read and written";
  } else if (finding.operation == Operation::None && !finding.signal.empty()) {
    line = finding.signal;
  } else if (finding.operation == Operation::None) {
    line = finding.callee.empty() ? "access" : "call";
  } else if (finding.size != 0 && finding.operation != Operation::Call) {
    line += (finding.reason == Reason::Unterminated || finding.reason == Reason::Input ? " of at least " : " of ") +
            bytes(finding.size);
  }
  if (finding.address) line += llvm::formatv("{0}{1:x}", preposition, *finding.address);
  if (finding.thread != 0) line += ", in " + threadName(finding.thread);
  if (finding.operation != Operation::None && !finding.signal.empty()) line += ", which raised " + finding.signal;
  return line;
}

std::string unsetLine(const Finding& finding) {
  const std::string what =
      finding.address ? llvm::formatv("{0} at {1:x}", counted(finding.size, "unset byte"), *finding.address).str()
                      : "an unset value";
  return "use of " + what + (finding.thread != 0 ? ", in " + threadName(finding.thread) : "");
}

std::string blockLine(const Block& block) {
  std::string line = blockName(block);
  if (!block.type.empty()) line += (block.allocator == "new[]" ? ", an array of " : ", of type ") + code(block.type);
  if (block.size) line += ", " + bytes(*block.size);
  if (block.start) line += llvm::formatv("{0}at {1:x}", block.size ? " " : ", ", *block.start);
  if (!block.allocator.empty()) line += ", from " + code(block.allocator);
  return line;
}

std::string memberLine(const Member& member, const Geometry& geometry) {
  const std::string name = member.name.empty() ? "the array" : code(member.name);
  std::string line =
      name + " has " + (member.index ? counted(member.count, "element") + " in " : "") + bytes(member.size);
  if (geometry.block) line += ", from offset " + std::to_string(geometry.bounds.begin);
  if (member.index) line += "; the index is " + std::to_string(*member.index);
  return line;
}

std::string positionLine(const Finding& finding, const Geometry& geometry) {
  const auto [begin, end] = geometry.access;
  const Span bounds = geometry.bounds;
  const std::string whole = geometry.member ? "the array" : "the block";
  const std::string starts = finding.isRelease() ? "the pointer is " : "the access starts ";
  if (begin < bounds.begin) return starts + bytes(distance(begin, bounds.begin)) + " before the start of " + whole;
  if (begin > bounds.end) return starts + bytes(distance(bounds.end, begin)) + " past the end of " + whole;
  if (begin == bounds.end && begin != bounds.begin) return starts + "right after the end of " + whole;
  const std::string inside = starts + bytes(distance(bounds.begin, begin)) + " into " + whole;
  if (end <= bounds.end) return begin == bounds.begin ? "the access is at the start of " + whole : inside;
  const std::string overrun = " runs " + bytes(finding.size - distance(begin, bounds.end)) + " past ";
  return begin == bounds.begin ? "the access" + overrun + "the end of " + whole : inside + " and" + overrun + "its end";
}

std::vector<std::string> describeAccess(const Finding& finding) {
  if (finding.kind == abi::Kind::Uninitialized) return {unsetLine(finding)};
  if (!finding.message.empty() && finding.operation == Operation::None) return {};
  std::vector lines{operationLine(finding)};
  if (!finding.callee.empty() && !finding.isRelease()) {
    std::string line = "by " + code(finding.callee);
    if (finding.argument) line += ", through argument " + std::to_string(finding.argument->number);
    if (finding.argument && !finding.argument->text.empty()) line += ", " + code(finding.argument->text);
    lines.push_back(line);
  }
  if (finding.reason == Reason::Unmapped) lines.emplace_back("no memory is mapped there");
  if (finding.reason == Reason::Protected) lines.emplace_back("the memory there does not allow this operation");
  if (finding.reason == Reason::Unallocated) lines.emplace_back("that is heap space, but no block is there");
  return lines;
}

std::vector<std::string> describeBlock(const Finding& finding) {
  std::vector<std::string> lines;
  if (finding.block) lines.push_back(blockLine(*finding.block));
  if (finding.otherBlock) lines.push_back("and " + blockLine(*finding.otherBlock));
  if (finding.kind == abi::Kind::Leak || finding.otherBlock) return lines;
  const std::optional<Geometry> geometry = geometryOf(finding);
  if (!geometry) return lines;
  if (finding.kind == abi::Kind::Uninitialized) {
    lines.push_back("the unset bytes start at offset " + std::to_string(geometry->access.begin));
    return lines;
  }
  if (finding.member) lines.push_back(memberLine(*finding.member, *geometry));
  if (!finding.isRelease() || geometry->access.begin != 0) lines.push_back(positionLine(finding, *geometry));
  return lines;
}

std::string adviceFor(const Finding& finding) {
  if (finding.reason == Reason::Untracked) {
    return "build with `--belay-checks=full` to learn where the last pointer was lost";
  }
  if (finding.loss && finding.loss->uncertain && finding.reason != Reason::Unknown) {
    return "unchecked code or an integer had the block's address too, and may have lost it later than this";
  }
  if (finding.reason == Reason::Input) return "a width, as in `%15s`, limits what is stored";
  if (finding.reason == Reason::Overlap && !finding.callee.contains("print")) {
    return "`memmove` may copy between overlapping ranges";
  }
  if (finding.reason == Reason::Size && finding.operation == Operation::Delete) {
    return "deleting an object through a pointer to its base class needs a virtual destructor there";
  }
  if (finding.reason != Reason::Form || !finding.block) return {};
  const std::string& allocator = finding.block->allocator;
  if (allocator.empty()) return {};
  const std::string release = allocator.starts_with("new") ? "delete" + allocator.substr(3) : "free";
  return "a block from " + code(allocator) + " is released with " + code(release);
}

}  // namespace

Details detailsOf(const Finding& finding) {
  Details details{.block = {finding.kind == abi::Kind::Uninitialized ? "origin" : "block", describeBlock(finding)}};
  if (finding.kind == abi::Kind::Leak) {
    details.event = {"lost", describeLoss(finding)};
    details.cycle = {"cycle", describeCycle(finding)};
  } else {
    details.event = {finding.kind == abi::Kind::FatalSignal ? "signal" : "access", describeAccess(finding)};
  }
  if (std::string advice = adviceFor(finding); !advice.empty()) details.advice = {"help", {std::move(advice)}};
  return details;
}

}  // namespace belay::tool
