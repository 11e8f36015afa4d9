// Each form of new with each of its own forms of delete, and what new does when it fails.
#include <new>

#include "../Inputs/twin.h"

struct alignas(256) Wide {
  char byte = 0;
  ~Wide() {}
};

struct Throws {
  Throws() { throw 1; }
};

static int handler_calls;

static void give_up_in_time() {
  if (++handler_calls % 3 == 0) std::set_new_handler(nullptr);
}

template <typename Error, typename Action>
static bool throws(Action action) {
  try {
    hidden(action());
  } catch (const Error&) {
    return true;
  }
  return false;
}

int main() {
  constexpr std::align_val_t wide{128};
  operator delete(hidden(operator new(0)));
  operator delete(hidden(operator new(5)), 5);
  operator delete[](hidden(operator new[](5)), 5);
  operator delete(hidden(operator new(5, std::nothrow)), std::nothrow);
  operator delete[](hidden(operator new[](5, std::nothrow)));
  operator delete(hidden(operator new(5, wide)), 5, wide);
  operator delete[](hidden(operator new[](5, wide, std::nothrow)), wide, std::nothrow);
  operator delete(hidden(nullptr), 5);
  Wide *one = new Wide, *many = new Wide[3];
  REQUIRE((uintptr_t)hidden(one) % 256 == 0 && (uintptr_t)hidden(many) % 256 == 0);
  delete one;
  delete[] many;

  const size_t huge = opaque(1L << 60);
  REQUIRE(!hidden(new (std::nothrow) char[huge]) && !hidden(operator new(huge, wide, std::nothrow)));
  REQUIRE(throws<std::bad_alloc>([&] { return new char[huge]; }));
  REQUIRE(throws<std::bad_alloc>([&] { return operator new(huge, wide); }));
  REQUIRE(throws<int>([] { return new Throws; }) && throws<int>([] { return new (std::nothrow) Throws[2]; }));
  std::set_new_handler(give_up_in_time);
  REQUIRE(throws<std::bad_alloc>([&] { return operator new(huge); }) && opaque(handler_calls) == 3);
  std::set_new_handler([] { throw std::bad_alloc(); });
  REQUIRE(!hidden(operator new(huge, std::nothrow)));
}
