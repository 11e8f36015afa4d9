// flags: --belay-checks=strict
#include <stddef.h>
#include <stdlib.h>

#ifdef MENDED
#define OTHER(same, other) (same)
#else
#define OTHER(same, other) (other)
#endif

static char first[16], second[16];
static int numbers[4], others[4];
static volatile long sink;

__attribute__((noinline)) static int before(const char* a, const char* b) { return a < b; }  // expect: unrelated-pointers
static ptrdiff_t distance(const char* a, const char* b) { return b - a; }  // expect: unrelated-pointers

int main(void) {
  char local[16] = "", neighbour[16] = "";
  char *heap = malloc(16), *block = malloc(16);
  sink = before(heap + 2, OTHER(heap, block));
  sink = distance(local, OTHER(local + 16, neighbour));
  sink = heap >= OTHER(heap + 3, local);           // expect: unrelated-pointers
  sink = local > OTHER(local + 1, first);          // expect: unrelated-pointers
  sink = first <= OTHER(first + 1, second);        // expect: unrelated-pointers
  sink = first - OTHER(first + 1, second);         // expect: unrelated-pointers
  sink = numbers - OTHER(numbers + 1, others);     // expect: unrelated-pointers
  char* grown = realloc(block, 64);
  sink = grown - OTHER(grown + 1, block);          // expect: unrelated-pointers
  free(grown);
  free(heap);
}
