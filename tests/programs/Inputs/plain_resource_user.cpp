#include <memory_resource>

long* plain_take(std::pmr::memory_resource& resource) {
  return static_cast<long*>(resource.allocate(sizeof(long), alignof(long)));
}
