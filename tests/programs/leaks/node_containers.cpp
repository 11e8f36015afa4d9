// runs: apart
// status: 23
// A loss inside a map or a list stands on the user's call.
#include <list>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "../Inputs/leaks.h"

static int map_ends() {
  std::map<int, int*> map{{1, new int}};
  return FORGET(delete map[1]), 0;  // expect: leak
}

static int list_ends() {
  std::list<int*> list;
  list.push_back(new int);
  return FORGET(delete list.front()), 0;  // expect: leak
}

static int table_ends() {
  std::unordered_map<int, int*> table;
  table.emplace(1, new int);
  return FORGET(delete table[1]), 0;  // expect: leak
}

int main() {
  std::map<std::string, int*> map;
  for (const char* key : {"a", "b", "c", "d"}) map[key] = new int;
  FORGET(delete map["a"]), map["a"] = nullptr;                  // expect: leak
  FORGET(delete map["b"]), map.erase("b");                      // expect: leak
  FORGET(delete map["c"]), map.insert_or_assign("c", nullptr);  // expect: leak
  FORGET(delete map["d"]), map.clear();                         // expect: leak
  map["e"] = new int;
  FORGET(delete map["e"]), map = {};  // expect: leak

  std::list<int*> list, empty;
  for (int i = 0; i < 4; i++) list.push_back(new int);
  FORGET(delete list.back()), list.pop_back();            // expect: leak
  FORGET(delete list.front()), list.pop_front();          // expect: leak
  FORGET(delete list.front()), list.erase(list.begin());  // expect: leak
  FORGET(delete list.front()), list = empty;              // expect: leak

  std::unordered_map<int, int*> table;
  for (int i = 0; i < 100; i++) table[i] = i < 2 ? new int : nullptr;
  FORGET(delete table[0]), table.erase(0);  // expect: leak
  FORGET(delete table[1]), table.clear();   // expect: leak

  std::set<int*> set;
  set.insert(new int);
  FORGET(delete *set.begin()), set.erase(set.begin());  // expect: leak

  return map_ends() + list_ends() + table_ends();
}
