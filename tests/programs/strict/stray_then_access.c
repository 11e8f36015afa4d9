// flags: --belay-checks=strict
// A stray that goes straight to an access or a release is that one's fault alone.
#include <stdlib.h>
#include <string.h>

#ifdef MENDED
#define OFF(right, wrong) (right)
#else
#define OFF(right, wrong) (wrong)
#endif

static volatile int sink, ten = 10;

__attribute__((noinline)) static int sum(const char* bytes, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) total += bytes[i];  // expect: use-after-free
  return total;
}

__attribute__((noinline)) static void dispose(char* block) { free(block); }  // expect: double-free
static char* element(char* array, int index) { return array + index; }

int main(void) {
  char* blocks[8];
  for (int i = 0; i < 8; i++) blocks[i] = calloc(8, 1);
  sink = *(blocks[0] + OFF(7, ten));  // expect: out-of-bounds
  blocks[1][0] = 1;
  char* far = blocks[1] + OFF(7, 10);
  *far = 1;  // expect: out-of-bounds
  memset(blocks[2] + OFF(7, ten), 0, 1);  // expect: out-of-bounds
  *element(blocks[3], OFF(7, ten)) = 1;  // expect: out-of-bounds
  char* cursor = blocks[4];
  for (int i = 0; i < OFF(8, ten); i++) *cursor++ = 1;  // expect: out-of-bounds
  cursor = blocks[5];
  for (int i = 0; i < OFF(8, ten); i++, cursor++) {
    sink = *cursor;  // expect: out-of-bounds
  }
  free(OFF(NULL, blocks[6]));
  sink = sum(blocks[6], 8);
  free(OFF(NULL, blocks[7]));
  dispose(blocks[7]);
  for (int i = 0; i < OFF(7, 6); i++) free(blocks[i]);
}
