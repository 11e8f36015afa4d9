// with: Inputs/inline_variables.cpp
// A variable that several files define is one block, with exact bounds.
#include "../Inputs/inline_variables.h"

#include "../Inputs/twin.h"

int main() {
  REQUIRE(seen_elsewhere(0) == shared_table && seen_elsewhere(1) == shared_per_thread);
  REQUIRE(seen_elsewhere(2) == Registry<int>::slots && seen_elsewhere(3) == function_static());
  use(seen_elsewhere(0)[3 + FAULT]);  // expect: out-of-bounds
  use(seen_elsewhere(1)[3 + FAULT]);  // expect: out-of-bounds
  use(seen_elsewhere(2)[3 + FAULT]);  // expect: out-of-bounds
  use(seen_elsewhere(3)[3 + FAULT]);  // expect: out-of-bounds
}
