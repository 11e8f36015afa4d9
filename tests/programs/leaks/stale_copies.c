// status: 23
// Copies of a pointer in dead stack slots, in freed blocks and in bytes never set do not hide its loss.
#include "../Inputs/leaks.h"

static char* owner;

static NOINLINE void litter_the_stack(void) {
  char* volatile copies[512];
  for (int i = 0; i < 512; i++) copies[i] = owner;
}

static NOINLINE void scan_over_unset_locals(void) {
  char* unset[1024];
  hidden(unset);
  REQUIRE_LOST(1);
}

static NOINLINE void below_the_stack_pointer(void) {
  owner = fresh();
  litter_the_stack();
  MEND(free(owner));
  owner = NULL;  // expect: leak
  REQUIRE_LOST(1);
}

static NOINLINE void under_a_new_frame(void) {
  owner = fresh();
  litter_the_stack();
  MEND(free(owner));
  owner = NULL;  // expect: leak
  scan_over_unset_locals();
}

static NOINLINE void in_an_ended_scope(void) {
  owner = fresh();
  {
    char* copies[4] = {owner, owner, owner, owner};
    hidden(copies);
  }
  MEND(free(owner));
  owner = NULL;  // expect: leak
  REQUIRE_LOST(1);
}

static NOINLINE void in_temporaries(void) {
  char* local = fresh();
  use(strlen(local) + opaque(1) + strlen(hidden(local)));
  MEND(free(local));
  local = NULL;  // expect: leak
  REQUIRE_LOST(1);
}

static NOINLINE void in_freed_and_reused_blocks(void) {
  static char** reused[100];
  owner = fresh();
  for (int i = 0; i < 100000; i++) {
    char** copy = hidden(malloc(64));
    copy[3] = owner;
    free(copy);
  }
  SCAN();
  for (int i = 0; i < 100; i++) reused[i] = malloc(64);
  MEND(free(owner));
  owner = NULL;  // expect: leak
  REQUIRE_LOST(1);
}

// The distance between two pointers is no disguise.
static NOINLINE void after_a_subtraction(void) {
  owner = fresh();
  use(strchr(owner, ' ') - owner);
  MEND(free(owner));
  owner = NULL;  // expect: leak
  REQUIRE_LOST(1);
}

int main(void) {
  below_the_stack_pointer();
  under_a_new_frame();
  in_an_ended_scope();
  in_temporaries();
  in_freed_and_reused_blocks();
  after_a_subtraction();
}
