// status: SIGABRT
// An exception that nothing catches stands on the line that threw it.
#include "../Inputs/twin.h"

int main() {
  if (opaque(FAULT)) throw 1;  // expect: fatal-signal
}
