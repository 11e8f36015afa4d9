// References and views that outlive a temporary.
#include <algorithm>
#include <string>
#include <string_view>

#include "../Inputs/twin.h"

struct Box {
  long value;
  const long& get() const { return value; }
};

int main() {
  PICK(const long&, long) larger = std::max(opaque(1), opaque(2));
  use(larger);  // expect: use-after-scope

  PICK(const long&, long) inner = Box{opaque(1)}.get();
  use(inner);  // expect: use-after-scope

  PICK(std::string_view, std::string) view = std::string("short");
  use(view[0]);  // expect: use-after-scope

  const Box& extended = Box{opaque(3)};
  REQUIRE(extended.get() == 3);
}
