// flags: -D_FORTIFY_SOURCE=2
// The fortified twins are checked as the functions themselves, also in calls that may throw.
#include <cstdio>
#include <string>

#include "../Inputs/twin.h"

int main() {
  const std::string text(20, 'x');
  char* out = static_cast<char*>(hidden(malloc(16)));
  std::printf(static_cast<char*>(hidden(PICK("%s\n", "%zu\n"))), text.size());  // expect: bad-format
  std::snprintf(out, opaque(PICK(17, 16)), "%d", 1);                            // expect: out-of-bounds
  std::sprintf(out, "%s", text.c_str() + PICK(0, 5));                           // expect: out-of-bounds
  REQUIRE(out == std::string(15, 'x'));
  free(out);
}
