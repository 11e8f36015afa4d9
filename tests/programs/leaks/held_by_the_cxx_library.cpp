// What the C++ library allocates for itself, or is given to keep, is no leak.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <locale>
#include <memory_resource>
#include <regex>
#include <sstream>
#include <system_error>

#include "../Inputs/leaks.h"

struct Commas : std::numpunct<char> {
  std::string do_grouping() const override { return "\3"; }
};

int main() {
  std::ios::sync_with_stdio(false);
  std::locale::global(std::locale(std::locale(), new Commas));
  std::cout.imbue(std::locale(std::locale::classic(), new Commas));
  std::cout << 1234567 << ' ' << 1.5 << std::endl;
  std::wcout << L"wide" << 1 << std::endl;
  std::cout.pword(std::ios::xalloc() + 20) = fresh();
  std::cout.register_callback([](std::ios::event, std::ios_base&, int) {}, 0);
  use(std::generic_category().message(2).size());

  std::ifstream file("/dev/null");
  std::stringstream text(std::string(100, '1'));
  const std::regex pattern("(a|b)+c");
  const std::filesystem::directory_iterator folder(std::filesystem::current_path());
  std::pmr::unsynchronized_pool_resource pool;
  std::pmr::monotonic_buffer_resource arena;
  for (int i = 0; i < 100; i++) hidden(pool.allocate(100)), hidden(arena.allocate(100));
  SCAN();
  idle();
}
