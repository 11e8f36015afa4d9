// The calls of ASan that poison memory.
#include <sanitizer/asan_interface.h>
#include <string.h>

#include "../Inputs/twin.h"

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#error Belay is not ASan
#endif

static char global[64];

NOINLINE static void on_stack(int poisons) {
  char local[64];
  if (poisons) __asan_poison_memory_region(local + 32, 32);
  local[opaque(poisons ? 31 + FAULT : 40)] = 1;  // expect: out-of-bounds
  hidden(local);
}

int main(void) {
  char* block = malloc(100);
  __asan_poison_memory_region(block, 100);
  __asan_unpoison_memory_region(block + 3, 10);
  block[opaque(12 + FAULT)] = 1;             // expect: out-of-bounds
  memset(block + 3, 0, opaque(10 + FAULT));  // expect: out-of-bounds
  REQUIRE(__asan_address_is_poisoned(block + 2) && !__asan_address_is_poisoned(block + 3));
  REQUIRE(__asan_region_is_poisoned(block + 3, 50) == block + 13 && !__asan_region_is_poisoned(block + 3, 10));
  if (FAULT) __asan_poison_memory_region(block + 3, 10);
  use(block[5]);  // expect: use-after-free
  free(block);
  REQUIRE(__asan_address_is_poisoned(block));
  for (int round = 0; round < 200000; round++) free(memset(hidden(malloc(100)), 0, 100));

  __sanitizer_annotate_contiguous_container(global, global + 64, global + 64, global + 8);
  __sanitizer_annotate_contiguous_container(global, global + 64, global + 8, global + 20);
  REQUIRE(__sanitizer_verify_contiguous_container(global, global + 20, global + 64));
  global[opaque(19 + FAULT)] = 1;  // expect: out-of-bounds

  on_stack(1);
  on_stack(0);
}
