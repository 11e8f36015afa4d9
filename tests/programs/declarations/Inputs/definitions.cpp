#include <string>

namespace shapes {
struct Circle {
  static long count;
  double area() const;
  std::string name() const;
  virtual ~Circle();
  virtual std::string describe(std::string prefix) const;
};

long Circle::count = 1;
double Circle::area() const { return 3; }
std::string Circle::name() const { return "circle"; }
std::string Circle::describe(std::string prefix) const { return prefix + name(); }
Circle::~Circle() = default;
double scale(int value) { return value; }
short origin[2];
std::string unit = "mm";
}  // namespace shapes
