// An integer that was never an address is used as one.
#include <stdint.h>

#include "../Inputs/twin.h"

int main(void) {
  static int zero;
  volatile uintptr_t handle = PICK(0x4141414141, (uintptr_t)&zero);
  return *(int*)handle;  // expect: wild-pointer
}
