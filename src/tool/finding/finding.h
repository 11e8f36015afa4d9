// A finding as the tool's stages pass it on. docs/finding-record.md gives the meaning of each member.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "abi/kinds.h"
#include "tool/finding/frame.h"

namespace belay::tool {

enum class Operation : std::uint8_t { None, Read, Write, Call, Free, Realloc, Delete, DeleteArray, Release };

enum class Reason : std::uint8_t {
  None,
  Unterminated,
  Input,
  Unmapped,
  Protected,
  Unallocated,
  Interior,
  Outside,
  NotHeap,
  Form,
  Size,
  Alignment,
  Overlap,
  Null,
  StackOverflow,
  Branch,
  Address,
  Argument,
  Result,
  String,
  Output,
  Unknown,
  Untracked,
  Overwritten,
  Scope,
  Ignored,
  Passed,
  OwnerFreed,
  Dropped,
  Thrown,
  Jumped,
  Reachable,
  Described,
  DescribedDead,
  Poisoned,
};

enum class Storage : std::uint8_t {
  Heap,
  Local,
  Parameter,
  Temporary,
  Alloca,
  Global,
  ThreadLocal,
  Literal,
  Piece,
  Mapping,
  Segment,
  ArgumentVectors,
  ArgumentStrings,
};

struct Event {
  std::uint64_t thread = 0;
  Stack stack;
};

struct Block {
  Storage storage = Storage::Heap;
  std::optional<std::uint64_t> start;
  std::optional<std::uint64_t> size;
  std::string type;
  std::string allocator;
  std::uint64_t alignment = 0;
  std::optional<Event> allocated;
  std::optional<Event> freed;
  std::optional<Frame> declared;
  std::uint32_t scopeEndLine = 0;
};

struct Member {
  std::string name;
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  std::optional<std::int64_t> index;
  std::uint64_t count = 0;
};

struct Argument {
  std::uint32_t number = 0;
  std::string text;
};

struct Link {
  Block block;
  std::optional<std::uint64_t> offset;
};

struct Loss {
  std::uint64_t blocks = 0;
  std::uint64_t bytes = 0;
  std::uint64_t repeats = 0;
  std::string pointer;
  bool uncertain = false;
  std::uint64_t cycleLength = 0;
  std::vector<Link> cycle;
};

struct Finding {
  abi::Kind kind = abi::Kind::FatalSignal;
  std::uint64_t thread = 0;
  Operation operation = Operation::None;
  Reason reason = Reason::None;
  std::optional<std::uint64_t> address;
  std::uint64_t size = 0;
  std::uint64_t alignment = 0;
  std::string callee;
  std::optional<Argument> argument;
  std::string signal;
  Stack stack;  ///< Starts with the record's sites, where it has any.
  std::optional<Block> block;
  std::optional<Member> member;
  std::optional<Loss> loss;
  std::string message;
  std::optional<Block> otherBlock;
  std::optional<Frame> related;
  std::string relation;
  bool isNote = false;

  [[nodiscard]] bool isRelease() const { return operation >= Operation::Free; }
};

}  // namespace belay::tool
