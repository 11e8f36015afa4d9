// Global new and delete are replaced by counting wrappers around malloc and free.
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <string>

static volatile long live;

void* operator new(std::size_t n) {
  void* p = std::malloc(n ? n : 1);
  if (!p) throw std::bad_alloc();
  live = live + 1;
  return p;
}
void operator delete(void* p) noexcept {
  live = live - (p != nullptr);
  std::free(p);
}
void operator delete(void* p, std::size_t) noexcept { operator delete(p); }

int main() {
  long before = live;
  int* volatile number = new (std::nothrow) int(3);  // by default this forwards to the replacement
  delete number;
  try {
    throw std::runtime_error(std::string(60, 'e'));  // allocates inside libstdc++
  } catch (const std::exception& e) {
    if (e.what()[59] != 'e') return 1;
  }
  return live == before ? 0 : 2;
}
