// flags: -std=c++20
// A suspended coroutine's frame holds its parameters and locals, even those that it never uses again.
#include <memory>
#include <vector>

#include "../Inputs/generator.h"
#include "../Inputs/leaks.h"

static Generator count(char* parameter, std::unique_ptr<int> owned) {
  char* local = fresh();
  const std::vector<int> numbers{1, 2, 3};
  for (const int& number : numbers) {
    SCAN();
    co_yield &number;
  }
  finish(local);
  finish(parameter);
}

static Generator never_finishes() {
  const int* number = new int(1);
  co_yield nullptr;
}

static Generator* suspended_at_exit;

int main() {
  Generator generator = count(fresh(), std::make_unique<int>(1));
  suspended_at_exit = new Generator(never_finishes());
  suspended_at_exit->next();
  SCAN();
  idle();
  while (generator.next()) SCAN();
}
