// Exceptions in flight, caught, nested and stored hold blocks, as do the frames that they have yet to unwind.
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>

#include "../Inputs/leaks.h"

struct ScansWhenDestroyed {
  ~ScansWhenDestroyed() { SCAN(); }
};

struct IdlesWhenDestroyed {
  ~IdlesWhenDestroyed() { idle(); }
};

struct Failure {
  char* detail;
};

struct FailsToConstruct {
  FailsToConstruct() {
    ScansWhenDestroyed scans;
    throw std::runtime_error(std::string(100, 'a'));
  }
  std::string member = std::string(100, 'b');
};

static NOINLINE void fail() {
  ScansWhenDestroyed scans;
  IdlesWhenDestroyed idles;
  throw Failure{fresh()};
}

static NOINLINE void pass_through() {
  const auto owned = std::make_unique<int>(1);
  ScansWhenDestroyed scans;
  fail();
}

static std::exception_ptr stored;

int main() {
  char* outside = fresh();
  try {
    pass_through();
  } catch (const Failure& failure) {
    try {
      ScansWhenDestroyed scans;
      throw new std::string(100, 'c');
    } catch (std::string* thrown) {
      SCAN();
      delete thrown;
    }
    finish(failure.detail);
  }
  finish(outside);

  try {
    delete new FailsToConstruct;
  } catch (...) {
    stored = std::current_exception();
  }
  SCAN();
  try {
    try {
      std::rethrow_exception(stored);
    } catch (...) {
      std::throw_with_nested(std::logic_error("outer"));
    }
  } catch (...) {
    SCAN();
    exit(0);
  }
}
