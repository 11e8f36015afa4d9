// Objects that point into themselves, at addresses that repeat, rewritten by both inlined and prebuilt code.
#include <iomanip>
#include <sstream>
#include <string>

#include "../Inputs/twin.h"

NOINLINE static std::string describe(int number) {
  std::ostringstream out;
  out << "n" << std::setw(4) << std::setfill('0') << number << '\n' << std::string(number % 40, 'x');
  return out.str();
}

NOINLINE static void parse(int number) {
  std::istringstream in(describe(number));
  std::string first, second;
  std::getline(in, first);
  in >> second;
  first.swap(second);
  std::string moved = std::move(second);
  REQUIRE(std::stoi(moved.substr(1)) == number && moved[0] == 'n' && first.size() == number % 40u);
  for (char c : first) REQUIRE(c == 'x');
}

int main() {
  for (int number = 0; number < 500; number++) parse(number);
}
