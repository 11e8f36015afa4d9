// An object that is larger than its block.
#include <new>

#include "../Inputs/twin.h"

struct Base {
  int id = 0;
};
struct Derived : Base {
  int extra = 0;
};

struct Pair {
  int first, second;
  Pair() {
    first = 1;
    second = 2;  // expect: out-of-bounds
  }
};

struct Counted {
  int value = 0;
  ~Counted() {}
};

int main() {
  PICK(Base, Derived) object;
  use(static_cast<Derived*>(static_cast<Base*>(hidden(&object)))->extra);  // expect: out-of-bounds
  int Derived::*member = &Derived::extra;
  use(static_cast<Derived*>(hidden(&object))->*member);  // expect: out-of-bounds

  alignas(Pair) char room[sizeof(Pair) - FAULT];
  new (room) Pair;

  Counted* counted = new Counted[3];
  use(counted[opaque(2 + FAULT)].value);  // expect: out-of-bounds
  delete[] counted;
}
