// A virtual call reads the deleted object.
#include "../Inputs/twin.h"

struct Shape {
  virtual ~Shape() = default;
  virtual int sides() const { return 3; }
};

int main() {
  Shape* shape = new Shape;
  if (FAULT) delete shape;
  use(shape->sides());  // expect: use-after-free
  if (!FAULT) delete shape;
}
