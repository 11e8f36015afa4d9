// For a while no word in memory points at these blocks. Each is then recovered and freed.
#include "../Inputs/leaks.h"

#define KEY 0x5a5a5a5a5a5a5a5a

struct node {
  uintptr_t neighbours;
  char* text;
};

static volatile uintptr_t scrambled, inverted, shifted, rotated;
static volatile uint32_t low_half, high_half;
static volatile unsigned char bytes[6];
static volatile struct {
  uint64_t kind : 3, address : 48;
} fields;
static char** volatile owner;
static struct node* first;

static NOINLINE uintptr_t scramble(uintptr_t bits) { return bits ^ KEY; }

static NOINLINE void hide(void) {
  inverted = ~(uintptr_t)fresh();
  shifted = (uintptr_t)fresh() >> 3;
  fields.address = (uintptr_t)fresh();

  uintptr_t bits = (uintptr_t)fresh();
  rotated = bits << 17 | bits >> 47;
  bits = (uintptr_t)fresh();
  high_half = bits >> 32;
  low_half = bits;
  char* block = fresh();
  for (int i = 0; i < 6; i++) bytes[i] = (uintptr_t)block >> 8 * (5 - i);

  // What a hidden block points to is hidden with it.
  owner = malloc(sizeof *owner);
  *owner = fresh();
  scrambled = scramble((uintptr_t)owner);
  owner = NULL;

  for (int i = 0; i < 10; i++) {
    struct node* node = malloc(sizeof *node);
    *node = (struct node){(uintptr_t)first, fresh()};
    if (first) first->neighbours ^= (uintptr_t)node;
    first = node;
  }
}

int main(void) {
  hide();
  SCAN();
  for (int i = 0; i < 100000; i++) free(hidden(malloc(32)));
  idle();
  SCAN();

  finish((void*)~inverted);
  finish((void*)(shifted << 3));
  finish((void*)(uintptr_t)fields.address);
  finish((void*)(rotated >> 17 | rotated << 47));
  finish((void*)((uintptr_t)high_half << 32 | low_half));
  uintptr_t bits = 0;
  for (int i = 0; i < 6; i++) bits = bits << 8 | bytes[i];
  finish((void*)bits);

  owner = (char**)scramble(scrambled);
  finish(*owner);
  free(owner);

  for (uintptr_t previous = 0; first;) {
    struct node* next = (struct node*)(first->neighbours ^ previous);
    previous = (uintptr_t)first;
    finish(first->text);
    free(first);
    first = next;
  }
}
