// Judges a declaration or a call against a definition, and words the finding.
#pragma once

#include "abi/shapes.h"
#include "runtime/findings/finding.h"

namespace belay::runtime {

/// `None` unless it is a finding of this kind at the level that `used` was built at.
abi::Mismatch judgeUse(Kind kind, const abi::Remark& used, const abi::Remark& defined);

void reportMismatch(Kind kind, abi::Mismatch mismatch, const abi::Remark& used, const abi::Remark& defined,
                    CallPoint caller);

}  // namespace belay::runtime
