// An array is released with the scalar form of delete.
#include "../Inputs/twin.h"

int main() {
  int* volatile scores = new int[6]();
  PICK(delete, delete[]) scores;  // expect: alloc-mismatch
}
