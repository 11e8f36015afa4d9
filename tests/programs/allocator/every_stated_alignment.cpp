// An alignment may be as small as one, which is what `std::pmr::string` asks of the default resource.
#include <memory_resource>
#include <new>
#include <string>

#include "../Inputs/twin.h"

int main() {
  for (std::size_t alignment = 1; alignment <= 1 << 20; alignment *= 2) {
    operator delete(hidden(operator new(24, std::align_val_t(alignment))), 24, std::align_val_t(alignment));
  }
  use(std::pmr::string(100, 'a').size());
  void* block = hidden(operator new(24, std::align_val_t(1)));
  operator delete(block, std::align_val_t(PICK(2, 1)));  // expect: alloc-mismatch
}
