// flags: --belay-checks=strict
#include <stdlib.h>

#ifdef MENDED
#define OFF(right, wrong) (right)
#define EARLY(statement)
#else
#define OFF(right, wrong) (wrong)
#define EARLY(statement) statement
#endif

struct pair { long key, value; };
static void* volatile kept;
static int table[8];
static volatile int ten = 10;

__attribute__((noinline)) static void keep(void* pointer) { kept = pointer; }
static void relay(void* pointer, int depth) { depth == 0 ? keep(pointer) : relay(pointer, depth - 1); }
static int* one_based(int* array) { return array - OFF(0, 1); }  // expect: stray-pointer

static void formed(void) {
  char local[8];
  int* heap = calloc(8, sizeof *heap);
  relay(heap + OFF(8, ten), 10);       // expect: stray-pointer
  keep(&heap[OFF(8, 9)]);              // expect: stray-pointer
  keep(local + OFF(8, 9));             // expect: stray-pointer
  keep(table - OFF(0, 1));             // expect: stray-pointer
  char* cursor = local;
  cursor += OFF(2, ten);               // expect: stray-pointer
  cursor -= OFF(2, ten);
  *cursor = 0;
  int* vector = one_based(heap);
  vector[1] = 1;
  if (heap + OFF(8, ten) > heap + 8) kept = NULL;  // expect: stray-pointer
  free(heap);
}

static char* stale(char** holder) { return *holder; }  // expect: stray-pointer

static void dangling(void) {
  char *passed = malloc(8), *stored = malloc(8), *returned = malloc(8);
  struct pair* stepped = malloc(sizeof *stepped);
  EARLY(free(passed); free(stored); free(returned); free(stepped));
  relay(passed, 10);                   // expect: stray-pointer
  kept = stored;                       // expect: stray-pointer
  keep(stale(&returned));
  keep(&stepped->value);               // expect: stray-pointer
#ifdef MENDED
  free(passed), free(stored), free(returned), free(stepped);
#endif
}

static void out_of_scope(void) {
  int outer = 0;
  int* pointer;
  {
    int inner = 0;
    pointer = OFF(&outer, &inner);
  }
  keep(pointer);                       // expect: stray-pointer
}

int main(void) {
  formed();
  dangling();
  out_of_scope();
}
