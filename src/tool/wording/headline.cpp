#include "tool/wording/headline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "tool/finding/geometry.h"
#include "tool/finding/place.h"
#include "tool/finding/record.h"
#include "tool/wording/leaks.h"
#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

/// Who made the faulty operation and on what, in terms that the reader finds at the place.
struct Subject {
  std::string library;     ///< The library function that the place calls, ready to print; empty if the place acts.
  std::string expression;  ///< Empty where it is unknown, or is the library's own.

  [[nodiscard]] std::string inside() const { return library.empty() ? "" : " inside " + library; }
};

Subject subjectOf(const Finding& finding) {
  if (const Frame* entry = libraryEntryOf(finding.stack)) {
    const llvm::StringRef name = entry->function.empty() ? llvm::sys::path::filename(entry->module) : entry->function;
    return {.library = code(name), .expression = {}};
  }
  if (finding.callee.empty() || finding.isRelease()) return {.library = {}, .expression = placeOf(finding.stack).text};
  return {.library = code(finding.callee), .expression = finding.argument ? finding.argument->text : ""};
}

/// "read of `p->x`", "`strcpy` writes to `name`", or without an expression and with `unnamed` empty, just "read".
std::string accessPhrase(const Finding& finding, const Subject& subject, const std::string& unnamed = "") {
  struct Words {
    const char *noun, *afterNoun, *verb, *afterVerb;
  };
  Words words{"access", " to ", " accesses", " "};
  if (finding.operation == Operation::Read) words = {"read", " of ", " reads", " "};
  if (finding.operation == Operation::Write) words = {"write", " to ", " writes", " to "};
  if (finding.operation == Operation::Call) words = {"call", " of ", " calls", " "};
  const std::string object = subject.expression.empty() ? unnamed : code(subject.expression);
  if (subject.library.empty()) return words.noun + (object.empty() ? "" : words.afterNoun + object);
  return subject.library + words.verb + (object.empty() ? "" : words.afterVerb + object);
}

std::string outOfBounds(const Finding& finding, Subject subject) {
  std::string bounds = "its block";
  llvm::StringRef name;
  if (finding.member) {
    name = finding.member->name;
    bounds = name.empty() ? "its array" : "the array " + code(name);
  } else if (finding.block) {
    name = declaredName(*finding.block);
    bounds = blockName(*finding.block);
    const Storage storage = finding.block->storage;
    if (storage == Storage::Piece) bounds = "a piece";
    if (llvm::is_contained({Storage::Heap, Storage::Piece, Storage::Mapping, Storage::Segment}, storage) &&
        finding.block->size) {
      bounds += " of " + bytes(*finding.block->size);
    }
  }
  if (!subject.library.empty() && subject.expression == name) subject.expression.clear();
  const char* edge = " outside ";
  if (const std::optional<Geometry> geometry = geometryOf(finding)) {
    edge = geometry->access.begin < geometry->bounds.begin ? " before the start of " : " past the end of ";
  }
  return accessPhrase(finding, subject) + edge + bounds +
         (finding.reason == Reason::Unterminated ? ", which holds no terminator" : "");
}

std::string useAfterFree(const Finding& finding, const Subject& subject) {
  return accessPhrase(finding, subject, finding.block ? blockName(*finding.block) : "a heap block") +
         (subject.expression.empty() ? " after it was " : " after its block was ") + releaseVerb(finding.block);
}

std::string useAfterScope(const Finding& finding, const Subject& subject) {
  const std::string block = finding.block ? blockName(*finding.block) : "a local";
  const char* ended = finding.block && finding.block->storage == Storage::Temporary ? "was destroyed" : "left scope";
  if (subject.expression.empty()) return accessPhrase(finding, subject, block) + " after it " + ended;
  return accessPhrase(finding, subject) + " after " + block + " " + ended;
}

std::string releasePhrase(const Finding& finding, const Subject& subject, const char* unnamed,
                          const char* verb = nullptr) {
  if (verb == nullptr) {
    verb = finding.operation >= Operation::Delete ? "deleted" : "freed";
    if (finding.operation == Operation::Realloc) verb = "passed to `realloc`";
  }
  return (subject.expression.empty() ? unnamed : code(subject.expression)) + " is " + verb;
}

std::string doubleFree(const Finding& finding, const Subject& subject) {
  if (finding.operation == Operation::Release)
    return "a piece is given back to its pool a second time" + subject.inside();
  return releasePhrase(finding, subject, "a heap block") +
         (finding.operation == Operation::Realloc ? " after it was freed" : " a second time") + subject.inside();
}

std::string invalidFree(const Finding& finding, const Subject& subject) {
  const std::string start = releasePhrase(finding, subject, "a pointer") + subject.inside() + ", but ";
  const std::optional<Geometry> geometry = geometryOf(finding);
  if (finding.reason == Reason::Interior) {
    return start + "points " + (geometry ? bytes(geometry->access.begin) + " " : "") + "into its block";
  }
  if (finding.reason == Reason::Outside) return start + "has left its heap block";
  return start + (finding.block ? "points to " + blockName(*finding.block) : "does not point to a heap block");
}

std::string allocMismatch(const Finding& finding, const Subject& subject) {
  const auto alignment = [](std::uint64_t value) {
    return value == 0 ? std::string("no stated alignment") : "alignment " + std::to_string(value);
  };
  const Block block = finding.block.value_or(Block());
  std::string released = "with " + code(nameOf(finding.operation));
  std::string allocated = block.allocator.empty() ? "in another way" : "with " + code(block.allocator);
  if (finding.reason == Reason::Size && block.size) {
    released = "as " + bytes(finding.size);
    allocated = "as " + bytes(*block.size);
  } else if (finding.reason == Reason::Alignment) {
    released = "with " + alignment(finding.alignment);
    allocated = "with " + alignment(block.alignment);
  }
  return releasePhrase(finding, subject, "a heap block", "released ") + released + subject.inside() +
         ", but was allocated " + allocated;
}

std::string badArgument(const Finding& finding, const Subject& subject) {
  const std::string callee = finding.callee.empty() ? "a library call" : code(finding.callee);
  const std::string inside = subject.library == callee ? "" : subject.inside();
  if (finding.reason == Reason::Overlap) {
    return "the source and destination of " + callee + " overlap by " + bytes(finding.size) + inside;
  }
  const std::string argument =
      finding.argument ? "argument " + std::to_string(finding.argument->number) : "an argument";
  const std::string text = subject.expression.empty() ? "" : ", " + code(subject.expression) + ",";
  return argument + " of " + callee + text + (finding.reason == Reason::Null ? " is null" : " is not valid") + inside;
}

std::string uninitialized(const Finding& finding, Subject subject) {
  const std::string callee = finding.callee.empty() ? "a function" : code(finding.callee);
  const bool isOfBytes = finding.reason == Reason::String || finding.reason == Reason::Output;
  const std::string inside = libraryEntryOf(finding.stack) != nullptr ? subject.inside() : "";
  if (isOfBytes) {
    return callee + (finding.reason == Reason::Output ? " sends out " : " reads ") + "bytes" +
           (subject.expression.empty() ? "" : " of " + code(subject.expression)) + " that were never set" + inside;
  }
  subject.expression = libraryEntryOf(finding.stack) == nullptr ? placeOf(finding.stack).text : "";
  std::string use = "decides a branch";
  if (finding.reason == Reason::Address) use = "forms an address";
  if (finding.reason == Reason::Argument) use = "is passed to " + callee;
  if (finding.reason == Reason::Result) use = "is returned";
  return (subject.expression.empty() ? "a value that was never set "
                                     : code(subject.expression) + " was never set, and ") +
         use + inside;
}

std::string fatalSignal(const Finding& finding, const Subject& subject) {
  const std::string& function = placeOf(finding.stack).function;
  if (finding.reason == Reason::StackOverflow) {
    return "the stack overflowed" + (function.empty() ? "" : " in " + code(function));
  }
  return "the program was ended by " + (finding.signal.empty() ? "a signal" : finding.signal) + subject.inside();
}

}  // namespace

std::string headlineOf(const Finding& finding) {
  const Subject subject = subjectOf(finding);
  if (!finding.message.empty())
    return finding.message + (libraryEntryOf(finding.stack) != nullptr ? subject.inside() : "");
  if (finding.reason == Reason::Poisoned) return accessPhrase(finding, subject) + " in poisoned memory";
  switch (finding.kind) {
    case abi::Kind::OutOfBounds: return outOfBounds(finding, subject);
    case abi::Kind::UseAfterFree: return useAfterFree(finding, subject);
    case abi::Kind::UseAfterScope: return useAfterScope(finding, subject);
    case abi::Kind::NullDereference: return accessPhrase(finding, subject) + " through a null pointer";
    case abi::Kind::WildPointer:
      return accessPhrase(finding, subject) +
             (finding.reason == Reason::Protected ? " in protected memory" : " through a wild pointer");
    case abi::Kind::DoubleFree: return doubleFree(finding, subject);
    case abi::Kind::InvalidFree: return invalidFree(finding, subject);
    case abi::Kind::AllocMismatch: return allocMismatch(finding, subject);
    case abi::Kind::BadArgument: return badArgument(finding, subject);
    case abi::Kind::FatalSignal: return fatalSignal(finding, subject);
    case abi::Kind::Leak: return leakHeadline(finding);
    case abi::Kind::Uninitialized: return uninitialized(finding, subject);
    default: return std::string(abi::kKinds[llvm::to_underlying(finding.kind)].meaning);
  }
}

}  // namespace belay::tool
