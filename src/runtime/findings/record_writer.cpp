#include "runtime/findings/record_writer.h"

#include "runtime/platform/json_writer.h"
#include "runtime/platform/modules.h"
#include "runtime/threads/departed.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

constexpr unsigned kRecordVersion = 1;
constexpr std::string_view kAllocatorNames[] = {"malloc", "new", "new[]"};
constexpr std::string_view kOtherBlockNames[] = {"piece", "mapping", "segment", "argument-vectors", "argument-strings"};
constexpr std::string_view kStorageNames[] = {"local",  "parameter",    "temporary", "alloca",
                                              "global", "thread-local", "literal"};

struct Frame {
  std::string_view module;
  Address offset;
};

Frame frameAt(Address pc, std::optional<TraceId> when) {
  const std::optional<Module> module = when ? moduleAt(pc, *when) : moduleAt(pc);
  if (!module) return {"<unknown>", pc};
  return {pathOf(*module), pc - module->bias};
}

/// An address inside the instruction, where the stack has the one after it.
Address instructionOf(std::span<const Address> stack, std::size_t index, bool firstIsExact) {
  return stack[index] - (index == 0 && firstIsExact ? 0 : 1);
}

void writeStack(JsonWriter& json, std::span<const Address> stack, std::optional<TraceId> when,
                bool firstIsExact = false) {
  json.list("stack", [&] {
    for (std::size_t index = 0; index < stack.size(); ++index) {
      const Frame frame = frameAt(instructionOf(stack, index, firstIsExact), when);
      json.object("", [&] {
        json.string("module", frame.module);
        json.number("offset", frame.offset);
      });
    }
  });
}

void writeSite(JsonWriter& json, std::string_view name, const abi::Site& site) {
  const abi::Scope& scope = *site.scope.get();
  json.object(name, [&] {
    json.string("file", scope.file.get());
    json.string("directory", scope.directory.get());
    json.string("function", scope.function.get());
    json.number("line", site.line);
    json.number("column", site.column);
    json.string("text", site.text.get());
    json.flag("system", scope.inSystemHeader != 0);
  });
}

void writeEvent(JsonWriter& json, std::string_view name, TraceId id) {
  const Trace trace = traceWith(id);
  if (trace.pcs.empty()) return;
  json.object(name, [&] {
    json.number("thread", trace.thread);
    writeStack(json, trace.pcs, id);
  });
}

void writeVariable(JsonWriter& json, const Block& block) {
  if (!moduleAt(addressOf(block.variable))) {  // its library has been unloaded
    json.string("storage", kStorageNames[0]);
    json.number("size", 0);
    return;
  }
  const abi::Variable& variable = *block.variable;
  json.string("storage", kStorageNames[static_cast<unsigned>(variable.storage)]);
  json.number("size", block.range.start != 0 ? block.range.size() : variable.size);
  writeSite(json, "declared", variable.declaration);
  json.string("type", variable.type.get());
  if (variable.scopeEndLine != 0) json.number("scope_end_line", variable.scopeEndLine);
}

void writeBlock(JsonWriter& json, const Block& block) {
  if (block.range.start != 0) json.number("start", block.range.start);
  if (block.variable != nullptr || block.state == Block::State::Ended) {
    writeVariable(json, block);
    return;
  }
  const auto allocator = static_cast<unsigned>(block.origin.allocator);
  json.string("storage",
              block.onHeap() ? "heap" : kOtherBlockNames[allocator - static_cast<unsigned>(Allocator::Piece)]);
  if (block.range.start != 0) json.number("size", block.range.size());
  if (block.onHeap()) json.string("allocator", kAllocatorNames[allocator]);
  if (block.madeAt != nullptr) writeSite(json, "declared", *block.madeAt);
  if (block.origin.alignment() != 0) json.number("alignment", block.origin.alignment());
  writeEvent(json, "allocated", block.origin.traceId());
  writeEvent(json, "freed", block.freedBy);
}

void writeMember(JsonWriter& json, const Member& member) {
  json.string("name", member.name);
  json.number("start", member.range.start);
  json.number("size", member.range.size());
  json.number("index", member.index);
  if (member.index) json.number("count", member.count);
}

void writeLoss(JsonWriter& json, const Loss& loss) {
  json.number("blocks", loss.blocks);
  json.number("bytes", loss.bytes);
  json.number("repeats", loss.repeats);
  json.string("pointer", loss.pointer);
  json.flag("uncertain", loss.mayBeElsewhere);
  json.number("cycle_length", loss.cycleLength);
  json.list("cycle", [&] {
    for (const Loss::Link& link : std::span(loss.cycle, std::min<std::uint64_t>(loss.cycleLength, Loss::kLinks))) {
      json.object("", [&] {
        json.object("block", [&] { writeBlock(json, link.holder); });
        json.number("offset", link.offset);
      });
    }
  });
}

Text& operator<<(Text& out, const Frame& frame) { return out << frame.module << '+' << Hex{frame.offset}; }

}  // namespace

void writeRecord(Text& out, const Finding& finding, std::span<const Address> stack) {
  JsonWriter json(out);
  json.object("", [&] {
    json.number("version", kRecordVersion);
    json.string("kind", abi::nameOf(finding.kind));
    if (!finding.trace) json.number("thread", self().number);
    if (finding.isNote) json.flag("note", true);
    json.string("operation", finding.operation);
    json.string("reason", finding.reason);
    json.number("address", finding.address);
    json.number("size", finding.size);
    json.number("alignment", finding.alignment);
    json.string("callee", finding.callee);
    json.string("signal", finding.signal);
    if (finding.argument != 0) {
      json.object("argument", [&] {
        json.number("number", finding.argument);
        json.string("text", finding.argumentText);
      });
    }
    if (finding.site != nullptr) {
      json.list("site", [&] {
        for (const abi::Site* site = finding.site; site != nullptr; site = site->scope.get()->inlinedAt.get()) {
          writeSite(json, "", *site);
        }
      });
    }
    writeStack(json, stack, finding.trace, finding.atInstruction);
    if (finding.block.exists()) json.object("block", [&] { writeBlock(json, finding.block); });
    if (finding.otherBlock.exists()) json.object("other_block", [&] { writeBlock(json, finding.otherBlock); });
    json.string("message", finding.message);
    if (finding.related != nullptr) writeSite(json, "related", *finding.related);
    json.string("relation", finding.relation);
    if (finding.loss != nullptr) json.object("loss", [&] { writeLoss(json, *finding.loss); });
    if (finding.member) json.object("member", [&] { writeMember(json, *finding.member); });
  });
}

void writePlainReport(Text& out, const Finding& finding, std::span<const Address> stack) {
  const abi::Site* site = usersSite(finding.site);
  const std::string_view severity = finding.isNote ? ": note: " : ": error: ";
  if (site != nullptr) {
    out << site->scope.get()->file.get() << ':' << site->line << ':' << site->column << severity;
    if (const char* text = site->text.get()) out << '`' << text << "`: ";
  } else {
    out << (stack.empty() ? Frame{"<unknown>", 0}
                          : frameAt(instructionOf(stack, 0, finding.atInstruction), finding.trace))
        << severity;
  }
  if (finding.isNote) {
    out << finding.reason << '\n';
  } else {
    out << (finding.message.empty() ? abi::kKinds[static_cast<unsigned>(finding.kind)].meaning : finding.message)
        << " [belay:" << abi::nameOf(finding.kind) << "]\n";
  }
  if (finding.address) out << "  " << finding.operation << " at " << Hex{*finding.address} << '\n';
  if (finding.block.exists()) {
    out << "  the block has " << finding.block.range.size() << " bytes at " << Hex{finding.block.range.start} << '\n';
  }
  for (std::size_t index = 0; index < stack.size(); ++index) {
    out << "    at " << frameAt(instructionOf(stack, index, finding.atInstruction), finding.trace) << '\n';
  }
  out << "  note: the full report needs the belay command, which could not be run\n\n";
}

}  // namespace belay::runtime
