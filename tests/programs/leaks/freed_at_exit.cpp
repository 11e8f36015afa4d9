// Blocks are held before main, and until the exit handlers and static destructors that free them.
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "../Inputs/leaks.h"

struct Registry {
  Registry() : block(fresh()) { SCAN(); }
  ~Registry() {
    SCAN();
    finish(block);
  }
  char* block;
};

static Registry registry;
static std::vector<std::string> names{std::string(100, 'a')};
static char *for_atexit, *for_the_last_destructor;

static std::map<int, std::unique_ptr<int>>& cache() {
  static std::map<int, std::unique_ptr<int>> instance;
  return instance;
}

static std::string& never_destroyed() {
  static std::string& instance = *new std::string(100, 'b');
  return instance;
}

__attribute__((constructor(101))) static void first() { for_the_last_destructor = fresh(); }

__attribute__((destructor(101))) static void last() { finish(for_the_last_destructor); }

int main() {
  cache()[1] = std::make_unique<int>(1);
  never_destroyed();
  for_atexit = fresh();
  // The C library keeps more than 32 handlers in blocks of its own.
  for (int i = 0; i < 100; i++) on_exit([](int, void* block) { finish(block); }, fresh());
  atexit([] {
    idle();
    finish(for_atexit);
  });
  SCAN();
}
