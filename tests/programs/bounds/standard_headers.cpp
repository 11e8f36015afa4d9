// A fault inside a standard header stands on the user's line that led to it.
#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <numeric>
#include <vector>

#include "../Inputs/twin.h"

int main() {
  std::vector<int> source(9, 1), target(9 - FAULT);
  std::copy(source.begin(), source.end(), target.begin());     // expect: out-of-bounds
  std::fill_n(target.data(), 9, 2);                            // expect: out-of-bounds
  use(std::accumulate(target.data(), target.data() + 9, 0L));  // expect: out-of-bounds
  use(target[8]);                                              // expect: out-of-bounds

  std::array<int, 4> array{};
  use(array[opaque(3 + FAULT)]);  // expect: out-of-bounds
  auto counters = std::make_unique<std::atomic<int>[]>(2);
  counters[1 + FAULT].store(1);  // expect: out-of-bounds
}
