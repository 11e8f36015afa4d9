// Checking a subscript changes neither its side effects, nor its type, nor what is a constant.
#include <type_traits>

#include "../Inputs/twin.h"

struct Table {
  int slots[4];
  int used;
};

constexpr Table kPrimes{{2, 3, 5, 7}, 4};
constexpr int total(const Table& table) {
  int sum = 0;
  for (int i = 0; i < table.used; i++) sum += table.slots[i];
  return sum;
}
template <int N>
constexpr int kConstant = N;

static Table table;
static int* const third = &table.slots[2];
static int calls;
static Table& counted() { return calls++, table; }

int main() {
  static_assert(std::is_same_v<decltype(table.slots[0]), int&>);
  static_assert(kConstant<total(kPrimes)> == 17 && noexcept(table.slots[1]));
  counted().slots[table.used++] = 4;
  counted().slots[table.used++] += 5;
  counted().slots[static_cast<unsigned char>(opaque(258))]++;
  REQUIRE(calls == 3 && table.used == 2 && table.slots[1] == 5 && *third == 1);
  switch (opaque(5)) {
    case kPrimes.slots[2]: return 0;
    default: return 1;
  }
}
