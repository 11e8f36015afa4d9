// Linked into each program and library that counts coverage, since each has its own copy of Clang's writer.
#include <cstdlib>

#include "abi/results.h"

extern "C" void setCountsFile(const char* pattern) __asm__("__llvm_profile_set_filename");

namespace {

/// After the runtime has started, and before the writer has.
[[gnu::constructor(200)]] void redirectCounts() {
  if (std::getenv("LLVM_PROFILE_FILE") != nullptr) return;
  static const char kHere = 0;
  if (const char* pattern = belay::abi::belay_coverageFile(&kHere)) setCountsFile(pattern);
}

}  // namespace
