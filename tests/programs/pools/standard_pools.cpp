// flags: -std=c++17 -pthread
// plain: Inputs/plain_resource_user.cpp
#include <algorithm>
#include <list>
#include <map>
#include <memory_resource>
#include <string>
#include <vector>

#include "../Inputs/twin.h"

long* plain_take(std::pmr::memory_resource& resource);

static void misuse(std::pmr::memory_resource& pool) {
  std::pmr::list<long> jobs({1, 2}, &pool);
  long& first = jobs.front();
  if (FAULT) jobs.pop_front();
  first = 7;  // expect: use-after-free
}

static void work(std::pmr::memory_resource& pool) {
  std::pmr::map<int, std::pmr::string> names(&pool);
  std::pmr::vector<std::pmr::vector<int>> rows(&pool);
  for (int round = 0; round < 3000; ++round) {
    names[round * 7 % 100].assign(round % 90, 'x');
    names.erase(round * 13 % 100);
    rows.emplace_back(16, round);
    std::sort(rows[round / 2].rbegin(), rows[round / 2].rend());
    REQUIRE(rows[round / 2].back() == round / 2);
  }
}

int main() {
  std::pmr::unsynchronized_pool_resource pool;
  std::pmr::synchronized_pool_resource locked;
  misuse(pool);
  work(pool);
  work(locked);

  long* piece = plain_take(locked);
  piece[opaque(FAULT)] = 1;  // expect: out-of-bounds
  locked.deallocate(piece, sizeof(long), alignof(long));
  if (FAULT) *piece = 1;                                             // expect: use-after-free
  if (FAULT) locked.deallocate(piece, sizeof(long), alignof(long));  // expect: double-free
  *plain_take(locked) = 2;

  static char buffer[1 << 20];
  {
    std::pmr::monotonic_buffer_resource upstream(buffer, sizeof buffer);
    std::pmr::unsynchronized_pool_resource inBuffer(&upstream);
    work(inBuffer);
  }
  for (std::size_t offset = 0; offset < sizeof buffer; offset += 8) *static_cast<char*>(hidden(buffer + offset)) = 0;
}
