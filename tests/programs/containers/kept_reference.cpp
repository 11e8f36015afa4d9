// A reference to an element that is missing is one fault, wherever it is used.
#include <vector>

#include "../Inputs/twin.h"

int main() {
  std::vector<int> full(4);
  int& element = full[opaque(3 + FAULT)];  // expect: out-of-bounds
  element = 1;
  use(element);
}
