// with: declarations/Inputs/definitions.cpp
#include <string>

#include "../Inputs/twin.h"

namespace shapes {
struct Circle {
  static PICK(int, long) count;  // expect: decl-conflict
  PICK(float, double) area() const;  // expect: decl-conflict
  std::string name() const;
  virtual ~Circle();
  virtual std::string describe(std::string prefix) const;
};
PICK(int, double) scale(int);  // expect: decl-conflict
extern PICK(int, short) origin[2];  // expect: decl-conflict
extern std::string unit;
}  // namespace shapes

struct Ring : shapes::Circle {};

int main() {
  const Ring ring;
  hidden(&Ring::count), hidden(shapes::origin);
  use(ring.area() > 0 && shapes::scale(1) > 0);
  REQUIRE(static_cast<const Ring*>(hidden(&ring))->describe(shapes::unit) == "mm" + ring.name());
}
