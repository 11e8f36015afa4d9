// flags: -std=c++20
// A coroutine's own accesses are checked, and its locals go with its frame.
#include "../Inputs/generator.h"
#include "../Inputs/twin.h"

static Generator single(const int* source) {
  const int kept[2] = {1, 2};
  use(source[FAULT]);  // expect: out-of-bounds
  co_yield kept;
}

int main() {
  const int source = 0;
  auto* generator = new Generator(single(&source));
  const int* value = generator->next();
  if (FAULT) delete generator;
  use(*value);  // expect: use-after-free
  if (!FAULT) delete generator;
}
