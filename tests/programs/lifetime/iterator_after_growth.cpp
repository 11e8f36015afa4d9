// A vector grows inside the loop that walks it.
#include <vector>

#include "../Inputs/twin.h"

int main() {
  std::vector<int> work{1, 2, 3};
  if (!FAULT) work.reserve(100);
  auto next = work.begin();
  work.resize(100);
  volatile int item = *next;  // expect: use-after-free
  (void)item;
}
