// Reports uses of unset values.
#pragma once

#include "runtime/findings/finding.h"
#include "runtime/unset/holder.h"

namespace belay::runtime {

/// Completes and reports a finding about a run of unset bytes. The caller has said where and how they are used.
[[gnu::cold]] void reportUnsetBytes(Finding finding, abi::UseKind kind, const Holder& holder, Range run);

/// Checks bytes that a library call reads. `finding` says which call.
void checkBytesSet(const Finding& finding, abi::UseKind kind, Provenance provenance, Range bytes,
                   Address comparedWith = 0);

inline bool checksUnset(const abi::Site& site) {
  return (site.scope.get()->disabledKinds & abi::bitOf(Kind::Uninitialized)) == 0;
}

}  // namespace belay::runtime
