// Mappings as the stacks of threads and fibers, with data beside them.
// flags: -pthread
#include <pthread.h>
#include <string.h>
#include <ucontext.h>

#include "../Inputs/mapped.h"

enum { SIZE = 1 << 18 };

NOINLINE static void fill(char* bytes, long size) { memset(bytes, 1, size); }  // expect: out-of-bounds

static void* work(void* depth) {
  char local[3000];
  fill(local, sizeof local + (FAULT && depth == NULL));
  if (depth != NULL) work((char*)depth - 1);
  return hidden(NULL);
}

static void run_fiber(void) { work((void*)40); }

int main(void) {
  for (int round = 0; round < 300; round++) {
    char* stack = map_at(NULL, SIZE + PAGE, READ_WRITE, ANONYMOUS | MAP_STACK, -1);
    REQUIRE(mprotect(stack, PAGE, PROT_NONE) == 0);
    char* data = stack + SIZE;
    if (round % 100 == 0) {
      pthread_attr_t attributes;
      pthread_t thread;
      pthread_attr_init(&attributes);
      pthread_attr_setstack(&attributes, stack + PAGE, SIZE - PAGE);
      REQUIRE(pthread_create(&thread, &attributes, work, (void*)40) == 0 && pthread_join(thread, NULL) == 0);
    } else {
      ucontext_t home, fiber;
      getcontext(&fiber);
      fiber.uc_stack = (stack_t){.ss_sp = stack + PAGE, .ss_size = SIZE - PAGE};
      fiber.uc_link = &home;
      makecontext(&fiber, run_fiber, 0);
      swapcontext(&home, &fiber);
    }
    fill(data, PAGE);
    fill(stack + PAGE, SIZE);
    REQUIRE(munmap(stack, SIZE + PAGE) == 0);
  }
}
