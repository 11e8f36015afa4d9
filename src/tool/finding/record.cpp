#include "tool/finding/record.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

#include <array>
#include <concepts>

namespace belay::tool {
namespace {

using llvm::json::Path;
using llvm::json::Value;

constexpr std::uint32_t kRecordVersion = 1;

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
auto namesOf(abi::Kind /*tag*/) {
  return llvm::map_range(abi::kKinds, [](const abi::KindInfo& info) { return info.name; });
}

/// Each `read` fills its second argument, or else reports to `path` and returns false.
class Reader {
 public:
  static bool read(const Value& value, Finding& finding, Path path) {
    const Members members{value, path};
    std::uint32_t version = 0;
    if (!members.required("version", version)) return false;
    if (version != kRecordVersion) return fail(path.field("version"), "a record from another version of Belay");
    Stack sites;
    const bool valid = members.required("kind", finding.kind) && members("thread", finding.thread) &&
                       members("operation", finding.operation) && members("reason", finding.reason) &&
                       members("address", finding.address) && members("size", finding.size) &&
                       members("alignment", finding.alignment) && members("callee", finding.callee) &&
                       members("argument", finding.argument) && members("signal", finding.signal) &&
                       members("site", sites) && members("stack", finding.stack) && members("block", finding.block) &&
                       members("member", finding.member) && members("loss", finding.loss) &&
                       members("note", finding.isNote) && members("message", finding.message) &&
                       members("other_block", finding.otherBlock) && members("related", finding.related) &&
                       members("relation", finding.relation);
    replaceInnermost(finding.stack, sites);
    return valid;
  }

 private:
  struct Members {
    const Value& value;
    Path path;

    template <typename T>
    bool operator()(llvm::StringLiteral name, T& out) const {
      const llvm::json::Object* object = value.getAsObject();
      if (object == nullptr) return fail(path, "expected an object");
      const Value* member = object->get(name);
      return member == nullptr || read(*member, out, path.field(name));
    }

    template <typename T>
    bool required(llvm::StringLiteral name, T& out) const {
      std::optional<T> found;
      if (!(*this)(name, found)) return false;
      if (!found) return fail(path.field(name), "missing value");
      out = *found;
      return true;
    }
  };

  static bool fail(Path path, llvm::StringLiteral message) {
    path.report(message);
    return false;
  }

  static void replaceInnermost(Stack& stack, Stack& sites) {
    if (sites.empty()) return;
    if (!stack.empty()) {
      for (Frame& site : sites) {
        site.module = stack.front().module;
        site.offset = stack.front().offset;
      }
      stack.erase(stack.begin());
    }
    stack.insert(stack.begin(), sites.begin(), sites.end());
  }

  static bool read(const Value& value, bool& out, Path path) { return fromJSON(value, out, path); }

  template <std::integral T>
  static bool read(const Value& value, T& out, Path path) {
    std::int64_t number = 0;
    const bool valid = fromJSON(value, number, path);
    out = static_cast<T>(number);
    return valid;
  }

  // The JSON parser has turned each escaped byte from 0x80 up into two bytes of UTF-8.
  static bool read(const Value& value, std::string& out, Path path) {
    std::string utf8;
    if (!fromJSON(value, utf8, path)) return false;
    for (std::size_t i = 0; i < utf8.size(); ++i) {
      const auto lead = static_cast<unsigned char>(utf8[i]);
      out += lead == 0xc2 || lead == 0xc3 ? static_cast<char>((lead << 6) | (utf8[++i] & 0x3f)) : utf8[i];
    }
    return true;
  }

  template <typename T>
    requires std::is_enum_v<T>
  static bool read(const Value& value, T& out, Path path) {
    const auto names = namesOf(T{});
    const auto found = llvm::find(names, value.getAsString().value_or("?").str());
    if (found == names.end()) return fail(path, "unknown name");
    out = static_cast<T>(std::distance(names.begin(), found));
    return true;
  }

  template <typename T>
  static bool read(const Value& value, std::optional<T>& out, Path path) {
    return read(value, out.emplace(), path);
  }

  template <typename T>
  static bool read(const Value& value, std::vector<T>& out, Path path) {
    const llvm::json::Array* elements = value.getAsArray();
    if (elements == nullptr) return fail(path, "expected an array");
    for (const Value& element : *elements) {
      const Path elementPath = path.index(out.size());
      if (!read(element, out.emplace_back(), elementPath)) return false;
    }
    return true;
  }

  static bool read(const Value& value, Link& link, Path path) {
    const Members members{value, path};
    return members("block", link.block) && members("offset", link.offset);
  }

  static bool read(const Value& value, Loss& loss, Path path) {
    const Members members{value, path};
    return members("blocks", loss.blocks) && members("bytes", loss.bytes) && members("repeats", loss.repeats) &&
           members("pointer", loss.pointer) && members("uncertain", loss.uncertain) &&
           members("cycle_length", loss.cycleLength) && members("cycle", loss.cycle);
  }

  static bool read(const Value& value, Frame& frame, Path path) {
    const Members members{value, path};
    bool system = false;
    const bool valid = members("module", frame.module) && members("offset", frame.offset) &&
                       members("file", frame.file.name) && members("directory", frame.file.directory) &&
                       members("function", frame.function) && members("line", frame.line) &&
                       members("column", frame.column) && members("text", frame.text) && members("system", system);
    if (system) frame.origin = Origin::SystemHeader;
    return valid;
  }

  static bool read(const Value& value, Event& event, Path path) {
    const Members members{value, path};
    return members("thread", event.thread) && members("stack", event.stack);
  }

  static bool read(const Value& value, Argument& argument, Path path) {
    const Members members{value, path};
    return members("number", argument.number) && members("text", argument.text);
  }

  static bool read(const Value& value, Member& member, Path path) {
    const Members members{value, path};
    return members("name", member.name) && members("start", member.start) && members("size", member.size) &&
           members("index", member.index) && members("count", member.count);
  }

  static bool read(const Value& value, Block& block, Path path) {
    const Members members{value, path};
    return members.required("storage", block.storage) && members("start", block.start) && members("size", block.size) &&
           members("type", block.type) && members("allocator", block.allocator) &&
           members("alignment", block.alignment) && members("allocated", block.allocated) &&
           members("freed", block.freed) && members("declared", block.declared) &&
           members("scope_end_line", block.scopeEndLine);
  }
};

}  // namespace

llvm::Expected<Finding> parseRecord(llvm::StringRef json) {
  llvm::Expected<Value> value = llvm::json::parse(json);
  if (!value) return value.takeError();
  Path::Root root("record");
  Finding finding;
  if (!Reader::read(*value, finding, root)) return root.getError();
  return finding;
}

llvm::StringRef nameOf(Operation operation) { return namesOf(operation)[llvm::to_underlying(operation)]; }

}  // namespace belay::tool
