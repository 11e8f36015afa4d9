// A scan comes while the only pointer is between holders: an argument, a result, a temporary, an object being built.
#include <cstdarg>
#include <memory>
#include <string>
#include <utility>

#include "../Inputs/leaks.h"

struct ScansWhenDestroyed {
  ~ScansWhenDestroyed() { SCAN(); }
};

struct Pair {
  char *first, *second;
};

struct Large {
  long numbers[8];
  char* block;
};

static NOINLINE char* scanned() {
  SCAN();
  return fresh();
}

struct Built {
  Built() : first(scanned()), second(scanned()) { SCAN(); }
  ~Built() { finish(first), SCAN(), finish(second), SCAN(); }
  char *first, *second;
};

static NOINLINE char* returned_past_a_destructor() {
  ScansWhenDestroyed scans;
  char* block = fresh();
  return block;
}

static NOINLINE Large returned_in_memory() {
  ScansWhenDestroyed scans;
  return {{}, fresh()};
}

static NOINLINE void take_three(char* a, char* b, char* c) { finish(a), finish(b), finish(c); }

static NOINLINE void take_many(int count, ...) {
  SCAN();
  va_list blocks;
  va_start(blocks, count);
  while (count--) finish(va_arg(blocks, char*));
  va_end(blocks);
}

static NOINLINE void take_large(Large large) { SCAN(), finish(large.block); }

int main() {
  take_three(scanned(), scanned(), scanned());
  take_many(7, scanned(), scanned(), scanned(), scanned(), scanned(), scanned(), scanned());
  finish(returned_past_a_destructor());
  take_large(returned_in_memory());
  delete new Built;
  delete[] new Built[2];
  use((std::string(100, 'a') + (SCAN(), std::string(100, 'b'))).size());

  Pair pair{scanned(), scanned()};
  std::swap(pair.first, pair.second);
  take_three(std::exchange(pair.first, nullptr), std::exchange(pair.second, nullptr), scanned());

  auto owner = std::make_unique<int>(1);
  int* released = owner.release();
  SCAN();
  owner.reset(released);

  const auto later = [block = fresh()] { finish(block); };
  SCAN();
  later();
}
