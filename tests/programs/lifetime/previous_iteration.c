// A pointer to the last iteration's local has the address of this iteration's.
#include "../Inputs/twin.h"

int main(void) {
  int lasting = 0, *previous = NULL;
  for (int i = 0; i < opaque(2); i++) {
    int current = i;
    if (previous) use(*previous);  // expect: use-after-scope
    previous = PICK(&current, &lasting);
  }
}
