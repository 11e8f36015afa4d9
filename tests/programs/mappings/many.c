// More mappings than the kernel would keep apart, and then their addresses again.
#include "../Inputs/mapped.h"

enum { COUNT = 70000 };

static char* mappings[COUNT];

int main(void) {
  for (int index = 0; index < COUNT; index++) mappings[index] = map(PAGE);
  for (int index = 0; index < COUNT; index += 97) mappings[index][PAGE - 1] = 1;
  for (int index = 0; index < COUNT; index++) REQUIRE(munmap(mappings[index], PAGE) == 0);
  for (int size = 1; size < 9000; size++) {
    char* start = map(size);
    start[size - 1 + (FAULT && size == 8999)] = 1;  // expect: out-of-bounds
    munmap(start, size);
  }
}
