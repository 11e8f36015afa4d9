// Writes a finding as the record that the `belay` command renders, or as plain text where it cannot be run.
#pragma once

#include "runtime/findings/finding.h"
#include "runtime/platform/text.h"

namespace belay::runtime {

void writeRecord(Text& out, const Finding& finding, std::span<const Address> stack);

void writePlainReport(Text& out, const Finding& finding, std::span<const Address> stack);

}  // namespace belay::runtime
