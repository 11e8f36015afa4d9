// libstdc++ passes a 64-bit precision for `*` where a facet is instantiated in the program.
#include <iterator>
#include <locale>
#include <sstream>
#include <string>

#include "../Inputs/twin.h"

struct Printer : std::num_put<char, std::back_insert_iterator<std::string>> {};

int main() {
  std::string text;
  std::ostringstream style;
  Printer().put(std::back_inserter(text), style, ' ', 1.5);
  REQUIRE(text == "1.5");
  char copy[8];
  snprintf(copy, sizeof copy, (const char*)hidden("%.*s"), PICK(text.size(), 3), text.data());  // expect: bad-format
}
