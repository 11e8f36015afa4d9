// status: 23
// A jump past a declaration skips its initialiser.
#include "../Inputs/unset.h"

static void by_switch(int selector) {
  switch (selector) {
    case 0:; int declared_in_a_case = 1;
    case 1:
      if (declared_in_a_case) taken();  // expect: uninitialized
  }
}

static void by_goto(int fails) {
  if (fails) goto out;
  int status = 0;
out:
  if (status) taken();  // expect: uninitialized
}

int main(void) {
  by_switch(opaque(0)), by_switch(opaque(FAULT));
  by_goto(opaque(0)), by_goto(opaque(FAULT));
}
