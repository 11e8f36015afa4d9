// Prints each distinct finding once, counts its repeats and sums up at the end. Thread-safe and signal-safe.
#pragma once

#include "runtime/findings/finding.h"

namespace belay::runtime {

/// Returns unless the `halt` option is set. Leaves errno alone.
[[gnu::cold]] void report(const Finding& finding);

/// Kinds that some checked file was built without. It applies to findings that have no site.
void disableWithoutSite(abi::KindSet kinds);

/// Whether no finding of this kind would be reported.
bool isTurnedOff(Kind kind, bool canHaveSite);

/// Prints the summary if there are findings that it has not covered, and returns the status to exit with.
int conclude(int status);

/// Whether the calling thread is in the middle of a report.
bool isReporting();

extern Lock reportLock;

/// In a forked child: the findings so far are the parent's.
void forgetFindings();

}  // namespace belay::runtime
