// runs: apart
// status: 23
// An element that a vector has dropped is lost, although its bytes stay in the vector's spare capacity.
#include <vector>

#include "../Inputs/leaks.h"

int main() {
  std::vector<int*> popped(2), cleared(2), erased(2), resized(2);
  for (auto* numbers : {&popped, &cleared, &erased, &resized}) numbers->back() = new int;
  FORGET(delete popped[1]), popped.pop_back();                 // expect: leak
  FORGET(delete cleared[1]), cleared.clear();                  // expect: leak
  FORGET(delete erased[1]), erased.erase(erased.begin() + 1);  // expect: leak
  FORGET(delete resized[1]), resized.resize(1);                // expect: leak
}
