// A faulty delete is one finding on its own line, whatever its destructor would do.
#include <string>
#include <vector>

#include "../Inputs/twin.h"

struct Order {
  std::vector<int> items{1, 2};
  std::string note = std::string(40, 'n');
};

struct Shape {
  virtual ~Shape() = default;
  std::vector<int> corners{1, 2};
};

struct Point {
  virtual ~Point() {}
};

int main() {
  auto* order = static_cast<Order*>(hidden(new Order));
  if (FAULT) delete order;
  delete order;  // expect: double-free

  auto* shape = static_cast<Shape*>(hidden(new Shape));
  if (FAULT) delete shape;
  delete shape;  // expect: double-free

  delete[] static_cast<Order*>(hidden(PICK(new Order, new Order[1])));  // expect: alloc-mismatch
  delete static_cast<Point*>(hidden(PICK(new Point[2], new Point)));    // expect: alloc-mismatch
}
