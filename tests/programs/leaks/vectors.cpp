// runs: apart
// status: 23
// A vector's element is overwritten, or goes with the vector's buffer.
#include <algorithm>
#include <vector>

#include "../Inputs/leaks.h"

static int vector_ends() {
  std::vector<int*> numbers;
  numbers.push_back(new int);
  for (int i = 0; i < 100; i++) numbers.push_back(nullptr);
  return FORGET(delete numbers[0]), 0;  // expect: leak
}

int main() {
  std::vector<int*> numbers(8), nulls(8);
  numbers[2] = new int;
  FORGET(delete numbers[2]), numbers[2] = nullptr;  // expect: leak
  numbers[2] = new int;
  FORGET(delete numbers[2]), std::fill(numbers.begin(), numbers.end(), nullptr);  // expect: leak
  numbers[2] = new int;
  FORGET(delete numbers[2]), numbers = nulls;  // expect: leak
  numbers[2] = new int;
  FORGET(delete numbers[2]), numbers.assign(8, nullptr);  // expect: leak
  numbers[2] = new int;
  FORGET(delete numbers[2]), numbers.erase(numbers.begin() + 2);  // expect: leak
  numbers[2] = new int;
  FORGET(delete numbers[2]), numbers = std::vector<int*>();  // expect: leak
  return vector_ends();
}
