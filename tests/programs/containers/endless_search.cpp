// status: 23
#include <deque>

#include "../Inputs/twin.h"

int main() {
  const std::deque<char> text{'a', PICK('b', ':')};
  std::size_t index = 0;
  while (text[index] != ':') ++index;  // expect: out-of-bounds
  use(index);
}
