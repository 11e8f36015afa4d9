// runs: apart
// Locals of each scalar type whose address is never taken.
#include "../Inputs/unset.h"

enum colour { RED, GREEN };

int main(void) {
  _Bool flag MEND(= 0);
  char letter MEND(= 0);
  short small MEND(= 0);
  long big MEND(= 0);
  __int128 wide MEND(= 0);
  float single MEND(= 0);
  double real MEND(= 0);
  long double extended MEND(= 0);
  _Complex double complex MEND(= 0);
  enum colour colour MEND(= RED);
  char* pointer MEND(= NULL);
  int on_one_path MEND(= 0), in_empty_loop MEND(= 0), in_no_case MEND(= 0);
  if (opaque(0)) on_one_path = 1;
  for (int i = 0; i < opaque(0); i++) in_empty_loop = i;
  switch (opaque(3)) {
    case 1: in_no_case = 10; break;
    case 2: in_no_case = 20; break;
  }

  if (CHOSEN && flag) taken();                  // expect: uninitialized
  if (CHOSEN && letter == 'a') taken();         // expect: uninitialized
  if (CHOSEN && small > 3) taken();             // expect: uninitialized
  if (CHOSEN && big < 0) taken();               // expect: uninitialized
  if (CHOSEN && wide) taken();                  // expect: uninitialized
  if (CHOSEN && single > 1) taken();            // expect: uninitialized
  if (CHOSEN && real == 0) taken();             // expect: uninitialized
  if (CHOSEN && extended < 1) taken();          // expect: uninitialized
  if (CHOSEN && __imag__ complex > 0) taken();  // expect: uninitialized
  if (CHOSEN && colour == GREEN) taken();       // expect: uninitialized
  if (CHOSEN && pointer != NULL) taken();       // expect: uninitialized
  if (CHOSEN && on_one_path) taken();           // expect: uninitialized
  if (CHOSEN && in_empty_loop) taken();         // expect: uninitialized
  if (CHOSEN && in_no_case == 10) taken();      // expect: uninitialized
}
