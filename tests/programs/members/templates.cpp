// Member bounds hold in templates, constexpr functions, constructors, lambdas and base classes.
#include "../Inputs/twin.h"

template <typename T, int N>
struct Ring {
  T slots[N]{};
  T spare[2]{};
  T get(long index) const {
    return slots[index];  // expect: out-of-bounds
  }
};

struct Digits {
  int values[3]{1, 2, 3};
  int count = 3;
  constexpr int at(long index) const {
    return values[index];  // expect: out-of-bounds
  }
};
static_assert(Digits{}.at(2) == 3);

struct Derived : Digits {
  int last;
  explicit Derived(long index) : last(values[index]) {}  // expect: out-of-bounds
};

int main() {
  const long index = opaque(2 + FAULT);
  use(Ring<short, 8>{}.get(index));
  use(Ring<long, 3>{}.get(index));
  use(Digits{}.at(index));
  use(Derived(index).last);
  auto generic = [index](auto& digits) {
    digits.values[index] = 0;  // expect: out-of-bounds
  };
  Digits digits;
  generic(digits);
}
