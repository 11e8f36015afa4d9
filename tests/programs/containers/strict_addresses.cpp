// flags: --belay-checks=strict
#include <vector>

#include "../Inputs/twin.h"

int main() {
  std::vector<int> numbers(2);
  const int* end = &numbers[1 + FAULT];  // expect: out-of-bounds
  REQUIRE(end == numbers.data() + 1 + FAULT);
}
