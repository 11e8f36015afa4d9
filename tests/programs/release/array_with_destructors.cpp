// The elements of such an array start after a hidden count, yet the fault is still the form of the release.
#include "../Inputs/twin.h"

struct Element {
  long value = 0;
  ~Element() { use(value); }
};

int main() {
  Element* first = new Element[3];
  PICK(delete, delete[]) first;  // expect: alloc-mismatch
  Element* second = new Element[3];
  PICK(free(second), delete[] second);  // expect: alloc-mismatch
}
