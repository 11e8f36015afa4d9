// One fault, as the checks describe it. docs/finding-record.md says what the parts mean.
#pragma once

#include <optional>

#include "abi/kinds.h"
#include "runtime/blocks/block.h"
#include "runtime/threads/unwind.h"

namespace belay::runtime {

using abi::Kind;

/// An array member or a row.
struct Member {
  const char* name = nullptr;
  Range range;
  std::optional<std::int64_t> index;
  std::uint64_t count = 0;
};

/// Blocks that were lost at one place.
struct Loss {
  static constexpr unsigned kLinks = 6;

  /// A block of a cycle, and where in it the pointer to the next is.
  struct Link {
    Block holder;
    std::optional<std::uint64_t> offset;
  };

  std::uint64_t blocks = 0, bytes = 0;
  std::uint64_t repeats = 0;

  const char* pointer = nullptr;
  bool mayBeElsewhere = false;  ///< Plain code or an integer may have held the block for longer.
  std::uint64_t cycleLength = 0;
  Link cycle[kLinks];
};

struct Finding {
  Kind kind;
  CallPoint caller;  ///< Where the program is.
  std::string_view operation;
  std::string_view reason;
  std::optional<Address> address;
  std::optional<std::uint64_t> size;
  std::optional<std::uint64_t> alignment;
  std::string_view callee;
  unsigned argument = 0;  ///< From 1.
  const char* argumentText = nullptr;
  std::string_view signal;
  bool atInstruction = false;  ///< `caller.pc` is the faulting instruction, not a return address.
  const abi::Site* site = nullptr;
  Block block;
  std::optional<Member> member;
  std::string_view message;  ///< The headline, where the check has worded it.
  Block otherBlock;
  const abi::Site* related = nullptr;
  std::string_view relation;  ///< What is to be seen at `related`.
  const Loss* loss = nullptr;
  std::optional<TraceId> trace;  ///< An earlier place, which takes that of `caller`.
  bool isNote = false;           ///< It was asked for, and is no fault.
};

/// The innermost of the site and the calls that it was inlined into that is in the user's own code, or null.
inline const abi::Site* usersSite(const abi::Site* site) {
  while (site != nullptr && (site->scope.get()->inSystemHeader != 0 || site->line == 0)) {
    site = site->scope.get()->inlinedAt.get();
  }
  return site;
}

}  // namespace belay::runtime
