// The records of locals. Memory becomes a stack when a checked frame first appears in it, so thread stacks,
// signal stacks and fibers need no announcement.
#pragma once

#include "abi/descriptors.h"
#include "runtime/records/records.h"

namespace belay::runtime {

/// The records for a frame's granules, or a sink where the frame can have none.
Record frameRecords(Range frame);

void beginLocal(Range local, const abi::Variable* variable);

/// Ends the scopes of the locals in a part of a frame.
void endLocals(Range part);

/// Forgets the locals in a part of a stack that is no longer in use, and the notes that they held.
void releaseStack(Range dead);

}  // namespace belay::runtime
