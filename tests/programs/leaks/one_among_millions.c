// status: 23
// Of two million blocks from one site, whose slots are used over and over, two late ones are lost in different ways.
#include "../Inputs/leaks.h"

static char* slots[1000];

static void serve(long request) {
  char* block = malloc(48);
  if (FAULT && request == 1999990) return;  // expect: leak
  if (!FAULT || request != 1000000) free(slots[request % 1000]);
  slots[request % 1000] = block;  // expect: leak
}

int main(void) {
  for (long request = 0; request < 2000000; request++) serve(request);
}
