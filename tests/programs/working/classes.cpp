// Pointers that the compiler adjusts: multiple and virtual bases, member pointers, empty objects, returned objects.
#include <initializer_list>
#include <typeinfo>

#include "../Inputs/twin.h"

struct Root {
  virtual ~Root() = default;
  int id = 1;
};
struct Left : virtual Root {
  int left = 2;
};
struct Right : virtual Root {
  int right = 3;
  virtual int sum() const { return right; }
};
struct Both : Left, Right {
  int sum() const override { return id + left + right; }
};

struct Empty {};
struct Selfish {
  Selfish* self = this;
  [[no_unique_address]] Empty empty;
  int value = 4;
  Selfish() = default;
  Selfish(const Selfish& other) : value(other.self->value) {}
};

NOINLINE static Selfish make() {
  Selfish named;
  hidden(&named);
  return named;
}
NOINLINE static int take(Selfish copy, Empty) { return copy.self->value; }

int main() {
  Both local;
  for (Right* right : {static_cast<Right*>(&local), static_cast<Right*>(new Both)}) {
    int (Right::*method)() const = &Right::sum;
    REQUIRE((right->*method)() == 6 && dynamic_cast<Left*>(right)->left == 2 && typeid(*right) == typeid(Both));
    if (right != &local) delete right;
  }
  const Selfish made = make();
  REQUIRE(made.self->value == 4 && take(made, made.empty) == 4 && take(make(), {}) == 4);
  delete[] new Both[opaque(3)];
  delete[] new Both[opaque(0)];
}
