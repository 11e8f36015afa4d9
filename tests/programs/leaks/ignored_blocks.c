// status: 23
// An ignored block is no leak, nor is what it points to, now or later. The exemption ends with the block.
#include "../Inputs/leaks.h"

static void ignore_a_structure(void) {
  char** table = calloc(2, sizeof *table);
  table[0] = fresh();
  belay_ignore_block(table);
  table[1] = fresh();
}

static void ignore_by_an_interior_pointer(void) { belay_ignore_block(fresh() + 5); }

static void ignore_what_is_no_block(void) {
  static int global;
  int local = 0;
  belay_ignore_block(NULL);
  belay_ignore_block(&global);
  belay_ignore_block(&local);
}

static void lose_a_block_in_a_slot_once_ignored(void) {
  for (int i = 0; i < 100000; i++) {
    char* block = fresh();
    belay_ignore_block(block);
    free(block);
  }
  SCAN();
  char* block = fresh();
  MEND(free(block));
}  // expect: leak

int main(void) {
  ignore_a_structure();
  ignore_by_an_interior_pointer();
  ignore_what_is_no_block();
  SCAN();
  lose_a_block_in_a_slot_once_ignored();
}
