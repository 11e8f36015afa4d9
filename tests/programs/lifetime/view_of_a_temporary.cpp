// A string_view outlives the temporary string that it looks at.
#include <string>
#include <string_view>

#include "../Inputs/twin.h"

static std::string title() { return "a title too long for the inline buffer"; }

int main() {
  PICK(std::string_view, std::string) view = title();
  volatile char first = view[0];  // expect: use-after-free
  (void)first;
}
