// Checked code may run before any constructor, the runtime's included.
#include "../Inputs/twin.h"

static int calls[2];

static void early(void) {
  char local[4] = {0};
  calls[*(char*)hidden(local)]++;
}
__attribute__((section(".preinit_array"), used)) static void (*hook)(void) = early;

static int one(void) { return 1; }
NOINLINE static void* choose(int* count) { return ++*count, one; }
static void* resolve(void) { return choose(&calls[1]); }
int chosen(void) __attribute__((ifunc("resolve")));

int main(void) { return !(calls[0] == 1 && chosen() == 1); }
