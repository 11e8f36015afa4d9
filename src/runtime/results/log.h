// This process's file in the results folder. Each line is on its way to the disk before its finding is printed.
#pragma once

#include "runtime/platform/text.h"

namespace belay::runtime {

/// Makes the folder and the log, or ends the process with a message. Nothing else here does anything without it.
void openResults(std::string_view folder);

/// In a forked child, which gets a log of its own when it first has something to add.
void leaveParentsResults();

bool keepsResults();

/// An absolute path.
std::string_view resultsFolder();

/// The path of this process's files, without their suffix. The log exists afterwards.
std::string_view resultsStem();

/// Thread-safe and signal-safe. If the line cannot be written, says so once.
void addToLog(std::string_view tag, std::string_view body);

}  // namespace belay::runtime
