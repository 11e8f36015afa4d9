// Tags in the low and high bits, put there by integer and by pointer arithmetic.
#include "../Inputs/twin.h"

static void* volatile slot;

static void round_trips(long* value) {
  const uintptr_t high = (uintptr_t)0xbeef << 48, address_bits = ((uintptr_t)1 << 48) - 1;
  *value = 7;
  slot = (void*)((uintptr_t)value | 3);
  REQUIRE(*(long*)((uintptr_t)slot & ~7) == 7);
  slot = (char*)value + 1;
  REQUIRE(*(long*)((char*)slot - 1) == 7);
  slot = (void*)((uintptr_t)value | high);
  REQUIRE(*(long*)((uintptr_t)slot & address_bits) == 7);
  REQUIRE(*(long*)((char*)slot - high) == 7);
  slot = (char*)value + high;
  REQUIRE(*(long*)((char*)slot - high) == 7);
  REQUIRE(*(long*)((uintptr_t)slot & address_bits) == 7);
  slot = (void*)~(uintptr_t)value;
  REQUIRE(*(long*)~(uintptr_t)slot == 7);
  slot = (char*)value + 5;
  REQUIRE(*(long*)__builtin_align_down(slot, 8) == 7);
}

int main(void) {
  static long global;
  long local, *heap = malloc(sizeof *heap);
  round_trips(&global);
  round_trips(&local);
  round_trips(heap);
  free(heap);
}
