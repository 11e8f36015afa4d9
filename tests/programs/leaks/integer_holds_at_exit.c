// An integer variable that is in scope at `exit` holds its block, though the optimiser has no use for it.
#include <stdint.h>
#include <stdlib.h>

__attribute__((noinline)) int get(intptr_t biased) { return *(volatile int*)(biased + 0x123000); }

int main(void) {
  intptr_t page = (intptr_t)malloc(2 * 4096);
  page = (page + 4095) & -4096;
  *(int*)page = 88;
  exit(get(page - 0x123000) != 88);
}
