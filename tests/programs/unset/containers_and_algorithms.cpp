// flags: -std=c++17
// Containers with spare capacity, partly set words of bits, and nodes that the prebuilt library links.
#include <algorithm>
#include <bitset>
#include <deque>
#include <list>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

#include "../Inputs/unset.h"

struct Padded {
  char tag;
  long key;
  bool operator<(const Padded& other) const { return key < other.key; }
};

static void bits() {
  std::vector<bool> pushed;
  for (int i = 0; i < 200; i++) {
    pushed.push_back(i % 3 == 0);
    const std::vector<bool> copy = pushed;
    REQUIRE(copy == pushed && copy.back() == (i % 3 == 0) && std::count(copy.begin(), copy.end(), true) == i / 3 + 1);
  }
  pushed.insert(pushed.begin() + 5, 70, true);
  pushed.flip();
  pushed.resize(333);
  REQUIRE(!pushed[5] && !pushed[332]);
  std::bitset<70> set;
  set.set(69).flip(3);
  REQUIRE((set >> 3).count() == 2 && set.to_string().size() == 70);
}

int main() {
  bits();
  std::mt19937 random(1);
  std::vector<Padded> items;
  for (int i = 0; i < 500; i++) items.push_back({'t', i});
  std::shuffle(items.begin(), items.end(), random);
  std::sort(items.begin(), items.end());
  std::reverse(items.begin(), items.end());
  std::stable_sort(items.begin(), items.end());
  std::rotate(items.begin(), items.begin() + 7, items.end());
  REQUIRE(items[0].key == 7 && items[0].tag == 't');

  std::deque<Padded> queue(items.begin(), items.end());
  std::list<Padded> list(queue.begin(), queue.end());
  list.sort();
  std::map<long, std::string> tree;
  std::unordered_map<std::string, Padded> table;
  for (const Padded& item : list) table[tree[item.key] = std::to_string(item.key)] = item;
  for (long key = 0; key < 500; key += 2) table.erase(tree.extract(key).mapped());
  REQUIRE(tree.begin()->second == "1" && table.at("499").key == 499 && table.size() == 250);
  std::normal_distribution<> normal;
  use(normal(random) + normal(random));
}
