// Class allocators with a header before the object, and arenas that carve one block into many objects.
#include <memory_resource>
#include <string>
#include <vector>

#include "../Inputs/twin.h"

struct Prefixed {
  long value = 1;
  static void* operator new(size_t size) {
    auto* header = static_cast<size_t*>(malloc(size + 16));
    *header = size;
    return header + 2;
  }
  static void operator delete(void* object, size_t size) {
    size_t* header = static_cast<size_t*>(object) - 2;
    REQUIRE(*header == size);
    free(header);
  }
};

int main() {
  delete static_cast<Prefixed*>(hidden(new Prefixed));
  char room[1000];
  std::pmr::monotonic_buffer_resource arena(room, sizeof room);
  std::pmr::unsynchronized_pool_resource pool(&arena);
  std::pmr::vector<std::pmr::string> words(&pool);
  for (int i = 1; i <= 200; i++) words.emplace_back(i, 'w');
  REQUIRE(words[199][199] == 'w');
}
