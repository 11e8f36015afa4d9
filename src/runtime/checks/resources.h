// Descriptors and handles that checked code has opened. Thread-safe and signal-safe.
#pragma once

namespace belay::runtime {

/// Reports those that this process has opened and are still open.
void reportOpenResources();

}  // namespace belay::runtime
