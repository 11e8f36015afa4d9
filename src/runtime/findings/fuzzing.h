// What libFuzzer asks of a sanitizer.
#pragma once

#include <cstddef>

namespace belay::runtime {

struct Fuzzer {
  void (*saveInput)();
  // It counts blocks by these, and asks for a search for leaks after an input that has left some.
  void (*allocated)(const void* block, std::size_t size);
  void (*freed)(const void* block);
  bool isAskingForLeaks;
};

/// All null unless the program is linked with it.
inline constinit Fuzzer fuzzer{};

}  // namespace belay::runtime
