// runs: apart
// Numbers that look like addresses, and accesses that an optimiser would delete.
#include "../Inputs/twin.h"

int main(void) {
  static int real;
  if (CHOSEN) *(int*)opaque(PICK(0xdeadbeef, (long)&real)) = 1;  // expect: wild-pointer
  if (CHOSEN) use(*(int*)opaque(PICK(0x3cafebabe, (long)&real)));  // expect: wild-pointer
  if (CHOSEN) (void)(*PICK((int*)0x4141414141, &real) + 1);  // expect: wild-pointer
  char copy[] = "text", *text = PICK("text", copy);
  if (CHOSEN) text[0] = 'T';  // expect: wild-pointer
}
