// The prebuilt part of the C++ library is handed objects that are gone.
#include <map>
#include <string>

#include "../Inputs/twin.h"

int main() {
  auto* name = new std::string("name");
  if (FAULT) delete name;
  use(name->size());  // expect: use-after-free
  if (!FAULT) delete name;

  std::map<int, int> squares{{1, 1}, {2, 4}};
  auto entry = squares.begin();
  if (FAULT) squares.erase(entry);
  hidden(&*++entry);  // expect: use-after-free
}
