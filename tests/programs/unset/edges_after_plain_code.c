// runs: apart
// plain: Inputs/fill.c Inputs/writers.c
// flags: -lz
// What plain code left alone stays unset, from the ninth byte past each edge.
#include <zlib.h>

#include "../Inputs/unset.h"
#include "../Inputs/writers.h"

void fill(unsigned char* to, int value, int length);

int main(void) {
  unsigned char local[96] MEND(= {0}), packed[64], *heap = FRESH(96), *indirect = FRESH(96), *unpacked = FRESH(200);
  unsigned char* untouched = FRESH(96);
  uLongf packed_size = sizeof packed, size = 200;
  struct output output = {indirect, 20};
  fill(local + 32, 1, 21), fill(heap + 32, 1, 21), fill(untouched, 1, 0);
  produce(&output, 1);
  REQUIRE(compress(packed, &packed_size, (const Bytef*)"twenty bytes of text", 20) == Z_OK);
  REQUIRE(uncompress(unpacked, &size, packed, packed_size) == Z_OK);
  test_each(local + 32, 21), test_each(heap + 32, 21), test_each(indirect, 20), test_each(unpacked, size);

  if (CHOSEN && local[23]) taken();     // expect: uninitialized
  if (CHOSEN && local[61]) taken();     // expect: uninitialized
  if (CHOSEN && heap[23]) taken();      // expect: uninitialized
  if (CHOSEN && heap[61]) taken();      // expect: uninitialized
  if (CHOSEN && heap[95]) taken();      // expect: uninitialized
  if (CHOSEN && indirect[40]) taken();  // expect: uninitialized
  if (CHOSEN && unpacked[28]) taken();  // expect: uninitialized
  if (CHOSEN && untouched[9]) taken();  // expect: uninitialized
  if (CHOSEN) use(*(long*)untouched);   // expect: uninitialized
  free(heap), free(indirect), free(unpacked), free(untouched);
}
