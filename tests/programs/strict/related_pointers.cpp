// flags: --belay-checks=strict -std=c++20
#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

extern "C" char etext, end;
static volatile long sink;

[[gnu::noinline]] static long span(const char* from, const char* to) { return from < to ? to - from : 0; }
[[clang::no_sanitize("pointer-compare")]] static bool exempt(const int* a, const int* b) { return a < b; }

int main() {
  char local[200] = "";
  static char global[200];
  std::vector<char> heap(32);
  sink = span(local, local + sizeof local) + span(global + 1, global + sizeof global);
  sink = span(heap.data(), heap.data() + heap.size()) + span(nullptr, nullptr) + span(&etext, &end);
  char* mapped = static_cast<char*>(mmap(nullptr, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  sink = span(mapped, mapped + 8192);

  int a = 1, b = 2;
  int* volatile pa = &a;
  sink = (pa == &b) + std::less<int*>()(pa, &b) + std::less<>()(pa, &b) + exempt(pa, &b);
  sink = reinterpret_cast<std::intptr_t>(pa) - reinterpret_cast<std::intptr_t>(&b);
  std::vector<int*> pointers{&b, &a};
  std::sort(pointers.begin(), pointers.end());
  std::map<int*, std::string> names{{&a, "a"}, {&b, std::string(50, 'b')}};
  names[&b].insert(2, names[&a]);

  char* text = static_cast<char*>(std::malloc(8));
  char* cursor = text + 3;
  char* moved = static_cast<char*>(std::realloc(text, 80));
  sink = cursor - text;
  std::free(moved);
}
