// flags: -std=c++20
// A coroutine's locals live in its frame across suspensions, and others use them meanwhile.
#include <string>

#include "../Inputs/generator.h"
#include "../Inputs/twin.h"

static Generator squares(int count, std::string label) {
  int values[8];
  int* one_based = values - 1;
  for (int i = 1; i <= count; i++) {
    one_based[i] = i * i + (label[0] != 's');
    co_yield &one_based[i];
  }
}

static Generator doubled(int count) {
  Generator inner = squares(count, "short");
  while (const int* value = inner.next()) {
    const int twice = 2 * *value;
    co_yield &twice;
  }
}

int main() {
  int sum = 0;
  Generator finished = doubled(4), abandoned = doubled(8);
  while (const int* value = finished.next()) sum += *value + *abandoned.next();
  REQUIRE(sum == 120);
}
