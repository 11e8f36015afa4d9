// The members of a finding's record; see json.h.
#pragma once

#include <array>

#include "tool/finding/finding.h"
#include "tool/finding/json.h"

namespace belay::abi {

inline auto namesOf(Kind /*tag*/) {
  return llvm::map_range(kKinds, [](const KindInfo& info) { return info.name; });
}

}  // namespace belay::abi

namespace belay::tool {

inline constexpr std::uint32_t kRecordVersion = 1;

// Each list follows the order of its enumeration.
constexpr auto namesOf(Operation /*tag*/) {
  return std::array{"", "read", "write", "call", "free", "realloc", "delete", "delete[]", "release"};
}
constexpr auto namesOf(Reason /*tag*/) {
  return std::array{"",         "unterminated", "input",          "unmapped",       "protected", "unallocated",
                    "interior", "outside",      "not-heap",       "form",           "size",      "alignment",
                    "overlap",  "null",         "stack-overflow", "branch",         "address",   "argument",
                    "result",   "string",       "output",         "unknown",        "untracked", "overwritten",
                    "scope",    "ignored",      "passed",         "owner-freed",    "dropped",   "thrown",
                    "jumped",   "reachable",    "described",      "described-dead", "poisoned"};
}
constexpr auto namesOf(Storage /*tag*/) {
  return std::array{"heap",    "local", "parameter", "temporary", "alloca",           "global",          "thread-local",
                    "literal", "piece", "mapping",   "segment",   "argument-vectors", "argument-strings"};
}
constexpr auto namesOf(Origin /*tag*/) { return std::array{"user", "header", "library", "runtime"}; }

/// The sites stand for the stack's first frame.
void replaceInnermost(Stack& stack, Stack& sites);

bool fields(Link& link, const auto& field) {
  return field.required("block", link.block) && field("offset", link.offset);
}

bool fields(Loss& loss, const auto& field) {
  return field("blocks", loss.blocks) && field("bytes", loss.bytes) && field("repeats", loss.repeats) &&
         field("pointer", loss.pointer) && field("uncertain", loss.uncertain) &&
         field("cycle_length", loss.cycleLength) && field("cycle", loss.cycle);
}

bool fields(Frame& frame, const auto& field) {
  bool system = false;
  const bool valid = field("module", frame.module) && field("offset", frame.offset) && field("file", frame.file.name) &&
                     field("directory", frame.file.directory) && field("function", frame.function) &&
                     field("line", frame.line) && field("column", frame.column) && field("text", frame.text) &&
                     field("origin", frame.origin) && field("system", system);
  if (system) frame.origin = Origin::SystemHeader;
  return valid;
}

bool fields(Event& event, const auto& field) { return field("thread", event.thread) && field("stack", event.stack); }

bool fields(Argument& argument, const auto& field) {
  return field("number", argument.number) && field("text", argument.text);
}

bool fields(Member& member, const auto& field) {
  return field("name", member.name) && field("start", member.start) && field("size", member.size) &&
         field("index", member.index) && field("count", member.count);
}

bool fields(Block& block, const auto& field) {
  return field.required("storage", block.storage) && field("start", block.start) && field("size", block.size) &&
         field("type", block.type) && field("allocator", block.allocator) && field("alignment", block.alignment) &&
         field("allocated", block.allocated) && field("freed", block.freed) && field("declared", block.declared) &&
         field("scope_end_line", block.scopeEndLine);
}

bool fields(Finding& finding, const auto& field) {
  Stack sites;
  const bool valid =
      field.version(kRecordVersion) && field.required("kind", finding.kind) && field("thread", finding.thread) &&
      field("operation", finding.operation) && field("reason", finding.reason) && field("address", finding.address) &&
      field("size", finding.size) && field("alignment", finding.alignment) && field("callee", finding.callee) &&
      field("argument", finding.argument) && field("signal", finding.signal) && field("site", sites) &&
      field("stack", finding.stack) && field("block", finding.block) && field("member", finding.member) &&
      field("loss", finding.loss) && field("note", finding.isNote) && field("message", finding.message) &&
      field("other_block", finding.otherBlock) && field("related", finding.related) &&
      field("relation", finding.relation);
  replaceInnermost(finding.stack, sites);
  return valid;
}

}  // namespace belay::tool
