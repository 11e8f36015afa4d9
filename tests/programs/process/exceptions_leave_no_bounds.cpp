// plain: Inputs/plain_calls.c
// After exceptions from checked and from prebuilt code, plain code lends the same stack to a checked callback.
#include <exception>
#include <string>

#include "../Inputs/frames.h"

struct Guard {
  char* local;
  ~Guard() {
    REQUIRE(local[4] == 1);
    require_clean_stack();
  }
};

NOINLINE static void descend(int depth, bool by_library) {
  char small[5] = {1, 1, 1, 1, 1};
  hidden(small);
  if (depth == 10) {
    Guard guard{small};
    descend(depth - 1, by_library);
  }
  if (depth > 0) descend(depth - 1, by_library);
  if (by_library) use(std::string().at(opaque(1)));
  throw depth;
}

int main() {
  int caught = 0;
  for (bool by_library : {false, true}) {
    try {
      descend(20, by_library);
    } catch (...) {
      caught++;
      require_clean_stack();
    }
    require_clean_stack();
  }
  REQUIRE(caught == 2);
}
