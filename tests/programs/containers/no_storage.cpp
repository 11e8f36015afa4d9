// A vector that never had elements has no memory, so the program ends as a plain one would, after one finding.
// status: SIGSEGV
#include <vector>

#include "../Inputs/twin.h"

int main() {
  std::vector<int> numbers(opaque(1 - FAULT));
  use(numbers[0]);  // expect: out-of-bounds
}
