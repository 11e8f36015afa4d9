// A derived object is deleted through a base whose destructor is not virtual.
#include <memory>

#include "../Inputs/twin.h"

struct Base {
  long id = 0;
  PICK(, virtual) ~Base() {}
};

struct Derived : Base {
  long extra = 0;
};

int main() {
  Base* base = new Derived;
  delete base;  // expect: alloc-mismatch
  std::unique_ptr<Base> owner = std::make_unique<Derived>();
  owner.reset();  // expect: alloc-mismatch
}
