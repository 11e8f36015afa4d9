// Code that keeps, moves and drops pointers where the checker cannot see it.
#include <stdlib.h>

static _Thread_local void* per_thread;
static void** box;

void keep_per_thread(void* block) { per_thread = block; }
void* give_back_per_thread(void) { return per_thread; }

void keep_in_a_box(void* block) {
  box = malloc(sizeof *box);
  *box = block;
}

void* take_from_the_box(void) {
  void* block = *box;
  free(box);
  box = NULL;
  return block;
}

// The frame has no frame pointer.
void* hold_on_the_stack(void* (*make)(void), void (*call)(void)) {
  void* volatile block = make();
  call();
  return block;
}

// During the call, the block is in a register that the callee saves.
void* hold_during(void* (*make)(void), void (*call)(void)) {
  register void* block __asm__("r12") = make();
  __asm__ volatile("" : "+r"(block));
  call();
  __asm__ volatile("" : "+r"(block));
  return block;
}

void clear_pointer(void** holder) { *holder = NULL; }

void move_pointer(void** to, void** from) {
  *to = *from;
  *from = NULL;
}
