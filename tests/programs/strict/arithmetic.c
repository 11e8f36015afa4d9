// flags: --belay-checks=strict
#include <limits.h>
#include <stddef.h>

#ifdef MENDED
#define BAD(right, wrong) (right)
#else
#define BAD(right, wrong) (wrong)
#endif

static volatile long sink;
struct flags { int level : 3; };

static void take(unsigned char byte) { sink = byte; }

int main(void) {
  volatile int most = BAD(1, INT_MAX), least = BAD(1, INT_MIN), zero = BAD(1, 0), minus = BAD(1, -1), big = BAD(1, 300);
  volatile double huge = BAD(1, 1e20);
  volatile __int128 wide = BAD(1, (__int128)1 << 100);
  sink = most + 1;         // expect: arithmetic
  sink = least - 1;        // expect: arithmetic
  sink = most * 2;         // expect: arithmetic
  sink = -least;           // expect: arithmetic
  wide = wide * wide;      // expect: arithmetic
  sink = 7 / zero;         // expect: arithmetic
  sink = 7U % (unsigned)zero;  // expect: arithmetic
  sink = least / minus;    // expect: arithmetic
  sink = 1 << big;         // expect: arithmetic
  sink = 8 >> minus;       // expect: arithmetic
  sink = most << 2;        // expect: arithmetic
  sink = (int)huge;        // expect: arithmetic
  take(big);               // expect: arithmetic
  take(BAD(255, 300));     // expect: arithmetic
  size_t length = minus;   // expect: arithmetic
  sink = minus < sizeof length;  // expect: arithmetic
  signed char small = BAD(1, 127);
  small++;                 // expect: arithmetic
  struct flags flags = {0};
  flags.level = big;       // expect: arithmetic
  int unused = most;
  unused += 1;             // expect: arithmetic
}
