// status: 23
#include <string>

#include "../Inputs/twin.h"

int main() {
  const std::string text = PICK("no colon", "a: colon");
  std::size_t index = 0;
  while (text[index] != ':') ++index;  // expect: out-of-bounds
  use(index);
}
