// Standard containers and smart pointers hold their elements, whatever library code has moved them.
#include <algorithm>
#include <any>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "../Inputs/leaks.h"

struct Everything {
  std::vector<char*> vector;
  std::deque<char*> deque;
  std::list<char*> list;
  std::forward_list<char*> forward_list;
  std::map<int, char*> map;
  std::unordered_map<int, char*> table;
  std::vector<std::variant<int, std::string>> variants;
  std::vector<bool> bits;
  std::any any;
  std::function<char*()> function;
  std::weak_ptr<std::string> expired;
};

static Everything* never_destroyed;

int main() {
  Everything& all = *(never_destroyed = new Everything);
  for (int i = 0; i < 200; i++) {
    all.vector.insert(all.vector.begin(), fresh());
    all.deque.push_front(fresh());
    all.list.push_back(fresh());
    all.forward_list.push_front(fresh());
    all.map[i] = fresh();
    all.table[i] = fresh();
    all.variants.emplace_back(std::string(i, 'a'));
    all.bits.push_back(true);
  }
  all.any = std::string(100, 'a');
  all.function = [block = fresh()] { return block; };
  all.expired = std::make_shared<std::string>(100, 'a');
  SCAN();

  // In the middle of a sort, elements are in the algorithm's own temporaries.
  int calls = 0;
  const auto scanning_less = [&](char* left, char* right) {
    if (++calls % 200 == 0) SCAN();
    return std::less<>()(left, right);
  };
  std::sort(all.vector.begin(), all.vector.end(), scanning_less);
  std::stable_sort(all.deque.rbegin(), all.deque.rend(), scanning_less);
  all.list.sort(scanning_less);

  // A slot that was popped holds again once it is pushed.
  char* last = all.vector.back();
  all.vector.pop_back();
  all.vector.push_back(last);
  last = nullptr;

  auto node = all.map.extract(7);
  all.table.rehash(5000);
  all.vector.shrink_to_fit();
  SCAN();
  idle();
  all.map.insert(std::move(node));
}
