// Elements and owners that a standard class has released.
#include <list>
#include <map>
#include <memory>
#include <string>

#include "../Inputs/twin.h"

int main() {
  std::list<int> list{1, 2};
  auto first = list.begin();
  if (FAULT) list.pop_front();
  use(*first);  // expect: use-after-free

  std::map<int, int> map{{1, 2}};
  int& value = map[1];
  if (FAULT) map.clear();
  value = 3;  // expect: use-after-free

  std::string text(40, 'a');
  const char* data = text.c_str();
  text.append(FAULT * 1000, 'b');
  use(data[0]);  // expect: use-after-free

  auto owner = std::make_shared<int>(1);
  int* borrowed = owner.get();
  if (FAULT) owner.reset();
  use(*borrowed);  // expect: use-after-free
}
