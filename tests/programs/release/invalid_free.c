// status: 23
// Addresses that are not the start of a heap block. The blocks that they point at stay usable.
#include <alloca.h>
#include <sys/mman.h>

#include "../Inputs/twin.h"

static char global[32];
static _Thread_local char per_thread[32];

#define BAD(pointer) hidden(PICK(pointer, malloc(1)))

int main(void) {
  char local[32], *block = malloc(32), *other = malloc(32), *large = malloc(1 << 22);
  void* mapping = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  free(BAD(block + 16));                        // expect: invalid-free
  free(BAD(block + 32));                        // expect: invalid-free
  free(BAD(block - 1));                         // expect: invalid-free
  free(PICK(block + gap(block, other), NULL));  // expect: invalid-free
  free(BAD(large + (1 << 20)));                 // expect: invalid-free
  free(BAD(local));                             // expect: invalid-free
  free(BAD(alloca(32)));                        // expect: invalid-free
  free(BAD(global));                            // expect: invalid-free
  free(BAD(per_thread));                        // expect: invalid-free
  free(BAD("literal"));                         // expect: invalid-free
  free(BAD(mapping));                           // expect: invalid-free
  free(BAD((void*)0x4141414140));               // expect: invalid-free
  free(BAD((void*)0xdeadbeefdeadbee0));         // expect: invalid-free
  free(BAD((void*)16));                         // expect: invalid-free
  free(realloc(BAD(local), 64));                // expect: invalid-free
  block[31] = other[31] = large[0] = 1;
  free(block);
  free(other);
  free(large);
}
