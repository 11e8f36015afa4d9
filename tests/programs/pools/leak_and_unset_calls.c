// The calls of LSan and MSan.
#include <sanitizer/lsan_interface.h>
#include <sanitizer/msan_interface.h>

#include "../Inputs/twin.h"

NOINLINE static void lose_on_purpose(void) {
  __lsan_ignore_object(malloc(1));
  __lsan_disable();
  __lsan_disable();
  __lsan_enable();
  hidden(malloc(2));
  __lsan_enable();
  void** region = malloc(sizeof *region);
  *region = malloc(3);
  __lsan_register_root_region(region, sizeof *region);
}

NOINLINE static void lose(void) {
  static void* block;
  block = malloc(4);
  __lsan_register_root_region(block, 4);
  if (FAULT) __lsan_unregister_root_region(block, 4);
  block = NULL;  // expect: leak
}

int main(void) {
  int* numbers = malloc(3 * sizeof *numbers);
  __msan_unpoison(numbers, 3 * sizeof *numbers);
  if (numbers[0] == 1) use(1);
  numbers[1] = 5;
  __msan_poison(numbers + 1, sizeof *numbers);
  if (!FAULT) __msan_unpoison(numbers + 1, sizeof *numbers);
  REQUIRE(numbers[1] == 5);  // expect: uninitialized
  if (FAULT) __msan_allocated_memory(numbers + 2, sizeof *numbers);
  if (numbers[2] == 1) use(1);  // expect: uninitialized
  REQUIRE(__msan_test_shadow(numbers, 3 * sizeof *numbers) == PICK(4, -1));
  __msan_check_mem_is_initialized(numbers, 3 * sizeof *numbers);  // expect: uninitialized
  free(numbers);

  lose_on_purpose();
  REQUIRE(__lsan_do_recoverable_leak_check() == 0);
  lose();
  REQUIRE(__lsan_do_recoverable_leak_check() == FAULT);
  __lsan_do_leak_check();
  hidden(malloc(5));  // after the last search
}
