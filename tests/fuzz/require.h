#pragma once

#include <cstdlib>
#include <iostream>

/// Stops the fuzzer, which then saves the input, unless a property holds.
inline void require(bool holds, const char* property) {
  if (holds) return;
  std::cerr << "does not hold: " << property << '\n';
  std::abort();
}
