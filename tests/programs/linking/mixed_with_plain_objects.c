// plain: Inputs/keeper.c Inputs/poke.c Inputs/fill.c
// A pointer that comes back from plain code still has the bounds and lifetime of its block.
#include "../Inputs/twin.h"

void keep(void* block);
void* give_back(void);
void poke(void (*store)(char*), char* at);
void fill(unsigned char* to, int value, int length);

static void store(char* at) {
  at[7 + FAULT] = 1;  // expect: out-of-bounds
}

int main(void) {
  char local[8];
  fill((unsigned char*)local, 0, sizeof local);
  poke(store, local);
  keep(calloc(8, 1));
  use(((char*)give_back())[7 + FAULT]);  // expect: out-of-bounds
  if (FAULT) free(give_back());
  use(*(char*)give_back());  // expect: use-after-free
  if (!FAULT) free(give_back());
}
