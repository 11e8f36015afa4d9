// status: 23
// A block lost to an exception stands on the throw, or on the user's call of the library that threw.
#include <stdexcept>
#include <string>
#include <vector>

#include "../Inputs/leaks.h"

static void throws_itself() {
  int* numbers = new int[4];
  MEND(delete[] numbers);
  if (opaque(1)) throw std::runtime_error("no numbers");  // expect: leak
  delete[] numbers;
}

static void throws_past_a_destructor() {
  const std::string name(40, 'a');
  int* number = new int;
  MEND(delete number);
  throw 1;  // expect: leak
}

static void catches_its_own() {
  try {
    int* number = new int;
    MEND(delete number);
    if (opaque(1)) throw 1;  // expect: leak
    delete number;
  } catch (int) {
  }
}

static NOINLINE void validate() {
  if (opaque(1)) throw 1;  // expect: leak
}

static void calls_a_thrower() {
  int* number = new int;
  MEND(delete number);
  validate();
  delete number;
}

static void calls_the_library() {
  const std::vector<int> empty;
  int* number = new int;
  MEND(delete number);
  use(empty.at(opaque(1)));  // expect: leak
  delete number;
}

static void throws_again() {
  try {
    throw 1;
  } catch (int) {
    int* number = new int;
    MEND(delete number);
    throw;  // expect: leak
  }
}

int main() {
  for (auto step :
       {throws_itself, throws_past_a_destructor, catches_its_own, calls_a_thrower, calls_the_library, throws_again}) {
    try {
      step();
    } catch (...) {
    }
  }
}
