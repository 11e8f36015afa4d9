// Deleting what new did not return, directly or through an owner.
#include <memory>

#include "../Inputs/twin.h"

int main() {
  int local = 0, *many = new int[4];
  delete PICK(&local, new int);         // expect: invalid-free
  delete[] PICK(&many[1], new int[1]);  // expect: invalid-free
  std::unique_ptr<int> owner(PICK(&local, new int));
  owner.reset();  // expect: invalid-free
  delete[] many;
}
