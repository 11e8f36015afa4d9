// An exception leaves a pool's function, and pieces are checked again afterwards.
// flags: -std=c++17
#include <belay/belay.h>

#include <new>
#include <string>

#include "../Inputs/twin.h"

class Pool {
 public:
  void* take(std::size_t size) {
    if (size > sizeof storage_ - used_) throw std::bad_alloc();
    used_ += size;
    return belay_piece_allocated(storage_ + used_ - size, size);
  }

 private:
  std::size_t used_ = 0;
  alignas(8) char storage_[256];
};

struct Arena {
  char* next;

  [[gnu::malloc, gnu::alloc_size(2)]] void* take(std::size_t size) {
    if (size > 100) throw std::bad_alloc();
    return (next += size) - size;
  }
};

int main() {
  Pool pool;
  auto* text = new (pool.take(sizeof(std::string))) std::string(100, 'x');
  auto* numbers = static_cast<int*>(pool.take(4 * sizeof(int)));
  try {
    pool.take(1000);
  } catch (const std::bad_alloc&) {
    numbers[opaque(3 + FAULT)] = 1;  // expect: out-of-bounds
  }
  text->~basic_string();

  static char storage[256];
  Arena arena{storage};
  char* piece = nullptr;
  try {
    for (std::size_t size = 8;; size *= 4) piece = static_cast<char*>(size > 0 ? arena.take(size) : storage);
  } catch (const std::bad_alloc&) {
    piece[opaque(31 + FAULT)] = 1;  // expect: out-of-bounds
  }
}
