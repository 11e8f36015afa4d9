// Fibers on stacks of each storage class lend locals to each other, and are abandoned before the stacks are reused.
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "../Inputs/twin.h"

enum { SIZE = 1 << 16, FIBERS = 4 };

static ucontext_t scheduler, fibers[FIBERS];
static int* lent[FIBERS];

static void count(int self) {
  int counter[3] = {0};
  lent[self] = counter;
  for (;; counter[2]++) swapcontext(&fibers[self], &scheduler);
}

int main(void) {
  static char global[SIZE];
  char local[SIZE];
  char* stacks[FIBERS] = {global, local, malloc(SIZE)};
  stacks[3] = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < FIBERS; i++) {
      getcontext(&fibers[i]);
      fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = SIZE};
      makecontext(&fibers[i], (void (*)(void))count, 1, i);
    }
    for (int turn = 0; turn < 3 * FIBERS; turn++) swapcontext(&scheduler, &fibers[turn % FIBERS]);
    for (int i = 0; i < FIBERS; i++) REQUIRE(lent[i][2] == 2);
    for (int i = 0; i < FIBERS; i++) memset(stacks[i], 0, SIZE);
  }
  free(stacks[2]);
}
