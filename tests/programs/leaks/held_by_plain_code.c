// Plain objects and libraries, linked or loaded, hold blocks in globals, thread-locals, the heap and registers.
// RUN: gcc -O2 -c %S/../Inputs/plain_holders.c -o %t.o
// RUN: gcc -O2 -shared -fPIC %S/../Inputs/keeper.c -o %t.linked.so
// RUN: gcc -O2 -shared -fPIC %S/../Inputs/keeper.c %S/../Inputs/plain_holders.c -o %t.loaded.so
// RUN: for level in -O0 -O2; do \
// RUN:   belay-cc $level %s %t.o %t.linked.so -o %t && %t %t.loaded.so 2>&1 | diff /dev/null - || exit 1; \
// RUN: done
#include <dlfcn.h>

#include "../Inputs/leaks.h"

void keep(void*), keep_per_thread(void*), keep_in_a_box(void*), move_pointer(void** to, void** from);
void *give_back(void), *give_back_per_thread(void), *take_from_the_box(void);
void* hold_during(void* (*make)(void), void (*call)(void));
void* hold_on_the_stack(void* (*make)(void), void (*call)(void));

static void *here, *there;

static void* make(void) { return fresh(); }

static void scan(void) {
  SCAN();
  idle();
}

int main(int argc, char** argv) {
  SCAN();
  void* library = dlopen(argv[1], RTLD_NOW);
  REQUIRE(library);
  ((void (*)(void*))dlsym(library, "keep"))(fresh());
  ((void (*)(void*))dlsym(library, "keep_per_thread"))(fresh());
  keep(fresh());
  keep_per_thread(fresh());
  keep_in_a_box(fresh());
  here = fresh();
  move_pointer(&there, &here);

  finish(hold_during(make, scan));
  finish(hold_on_the_stack(make, scan));
  finish(give_back());
  finish(give_back_per_thread());
  finish(take_from_the_box());
  finish(there);
}
