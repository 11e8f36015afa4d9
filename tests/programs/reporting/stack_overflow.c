// status: SIGSEGV
// Recursion without end is reported although no stack is left.
#include "../Inputs/twin.h"

NOINLINE static long down(volatile long n) { return n ? down(n - 1) + n : 0; }  // expect: fatal-signal

int main(void) { use(down(PICK(-1, 100))); }
