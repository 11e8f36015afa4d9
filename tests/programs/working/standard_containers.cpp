// Containers on the stack and on the heap, whose nodes prebuilt code links to their headers.
#include <algorithm>
#include <any>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "../Inputs/twin.h"

NOINLINE static std::map<int, std::string> numbered(int count) {
  std::map<int, std::string> map;
  for (int i = 0; i < count; i++) map[i * 7 % count] = std::string(i, 'a');
  return map;
}

NOINLINE static void exercise() {
  auto map = numbered(40), other = numbered(3);
  map.swap(other);
  other.erase(other.begin());
  REQUIRE(std::prev(other.end())->first == 39 && map.rbegin()->first == 2);

  std::list<int> list{3, 1, 2}, more{5, 4};
  list.splice(list.end(), more);
  list.sort();
  list.reverse();
  REQUIRE(list.front() == 5 && list.back() == 1 && more.empty());

  std::deque<int> deque;
  std::unordered_map<int, std::string> hashed;
  std::vector<std::string> words;
  for (int i = 0; i < 300; i++) {
    deque.push_front(i);
    words.insert(words.begin(), hashed[i] = std::to_string(i));
  }
  std::stable_sort(words.begin(), words.end());
  std::sort(deque.begin(), deque.end());
  REQUIRE(deque[299] == 299 && words.back() == "99" && hashed.at(7) == "7");

  std::vector<bool> bits(129, true);
  std::variant<int, std::string> variant = "text";
  std::any any = variant;
  auto shared = std::make_shared<std::function<bool()>>([&] { return bits[128] && any.has_value(); });
  REQUIRE((*std::weak_ptr(shared).lock())());
}

int main() {
  for (int round = 0; round < 10; round++) exercise();
}
