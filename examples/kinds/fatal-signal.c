// A failed assertion ends the program with `SIGABRT`.
#include <assert.h>

static int average(int sum, int count) {
#ifdef MENDED
  if (count == 0) return 0;
#endif
  assert(count > 0);  // expect: fatal-signal
  return sum / count;
}

int main(void) {
  return average(0, 0);
}
