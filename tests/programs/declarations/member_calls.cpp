#include <functional>
#include <string>

#include "../Inputs/twin.h"

struct Left {
  virtual ~Left() = default;
  virtual Left* self() { return this; }
  long padding = 0;
};
struct Right {
  virtual ~Right() = default;
  virtual Right* other() { return this; }
  virtual std::string name(int, ...) { return "right"; }
};
struct Both : Left, Right {
  Both* other() override { return this; }
  std::string name(int, ...) override { return "both"; }
  int twice(int value) const { return 2 * value; }
  static long thrice(long value) { return 3 * value; }
};

template <typename Result, typename Parameter>
Result through(const void* function) {
  return reinterpret_cast<Result (*)(Parameter)>(hidden(function))(1);  // expect: bad-call
}

static int same(int value) { return value; }
static int (*volatile next)(int) = same;
NOINLINE int jump(int value) { [[clang::musttail]] return next(value); }

int main() {
  REQUIRE(jump(1) == 1);
  Both both;
  auto* right = static_cast<Right*>(hidden(static_cast<Right*>(&both)));
  std::string (Right::*volatile name)(int, ...) = &Right::name;
  int (Both::*volatile twice)(int) const = &Both::twice;
  REQUIRE(right->other() == right && (right->*name)(1, 2) == "both" && (both.*twice)(2) == 4);

  std::string (*volatile join)(std::string, const char*) = [](std::string a, const char* b) { return a + b; };
  REQUIRE(std::function<std::string(std::string, const char*)>(join)("a", "b") == "ab");
  double (*halve)(double) = [](double value) { return value / 2; };
  use(through<long, long>(reinterpret_cast<void*>(Both::thrice)));
  use(through<double, PICK(int, double)>(reinterpret_cast<void*>(halve)) > 0);
}
