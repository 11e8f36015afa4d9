// Reads the runtime's JSON record of a finding.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include "tool/finding/finding.h"

namespace belay::tool {

/// Frames that the record gives by address are left for `symbolize`. An error names the member at fault.
llvm::Expected<Finding> parseRecord(llvm::StringRef json);

/// The record's word for an operation, such as `write` or `delete[]`.
llvm::StringRef nameOf(Operation operation);

}  // namespace belay::tool
