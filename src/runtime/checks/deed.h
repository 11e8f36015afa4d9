// One effect of a modelled call, with the values that it has this time.
#pragma once

#include "runtime/findings/finding.h"

namespace belay::runtime {

using abi::Action;
using abi::kUnlimited;

/// One that plain code has passed for `...`.
inline constexpr abi::Argument kUnknownArgument{.number = UINT16_MAX};

struct Operand {
  const abi::Argument* argument = nullptr;
  Address value = 0;
  Provenance provenance = Provenance::ByValue;

  [[nodiscard]] bool isAbsent() const {
    return argument == nullptr || argument->number == 0 || (value == 0 && argument->mayBeNull);
  }
};

struct Deed {
  const abi::Site* site;
  Action action;
  std::uint8_t unit;
  Operand buffer, other;
  std::uint64_t count = kUnlimited;
  std::uint64_t value = 0;
  Address frame;                        ///< Of the entry point.
  const abi::Site* passedAt = nullptr;  ///< The call that made the `va_list` that the buffer is from.

  [[nodiscard]] CallPoint caller() const { return CallPoint::callerOf(frame); }

  /// Makes the finding this call's.
  void blame(Finding& finding) const;
  void blame(Finding& finding, const Operand& operand) const;
};

/// The bytes from the operand to the end of its block or member: 0 if it is unusable, and `kUnlimited` or more if it is
/// in no block. It corrects the provenance of a pointer whose note was lost.
std::uint64_t roomOf(Operand& operand);

/// The same for reading, which may go on to the end of a mapping's last page.
std::uint64_t readableRoomOf(Operand& operand);

/// Reports that the operand does not have room for this many bytes.
[[gnu::cold]] void reportOverrun(const Deed& deed, const Operand& operand, std::uint64_t size, bool write,
                                 std::string_view reason = {});

/// Reports that the call would write, through its buffer, bytes that it reads.
[[gnu::cold]] void reportOverlap(const Deed& deed, Range shared);

/// For the actions on ranges and strings. Returns whether the call may go ahead; a copy that would do harm is made
/// here instead, as far as it fits.
bool checkStringCall(Deed& deed);

/// For the actions on lists of buffers.
void checkListCall(const Deed& deed);

}  // namespace belay::runtime
