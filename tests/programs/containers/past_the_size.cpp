// flags: -std=c++20
// status: 23
#include <array>
#include <deque>
#include <memory_resource>
#include <queue>
#include <span>
#include <stack>
#include <string>
#include <utility>
#include <vector>

#include "../Inputs/twin.h"

struct Point {
  int x, y, z;
};

template <typename T>
struct Tagged : std::allocator<T> {
  template <typename U>
  struct rebind {
    using other = Tagged<U>;
  };
  long tag = 0;
};

template <typename Container>
Container withRoom(std::size_t size) {
  Container container(size + 3, typename Container::value_type());
  container.resize(size);
  return container;
}

static void vectors(long at) {
  auto numbers = withRoom<std::vector<int>>(4);
  use(numbers[at]);                     // expect: out-of-bounds
  numbers[at] = 1;                      // expect: out-of-bounds
  use(std::as_const(numbers)[-FAULT]);  // expect: out-of-bounds
  numbers[FAULT * 100000] = 1;          // expect: out-of-bounds
  use(withRoom<std::vector<Point>>(4)[at].z);                  // expect: out-of-bounds
  use(withRoom<std::pmr::vector<short>>(4)[at]);               // expect: out-of-bounds
  use(withRoom<std::vector<long, Tagged<long>>>(4)[at]);       // expect: out-of-bounds
  use(withRoom<std::vector<std::string>>(4)[at].size());       // expect: out-of-bounds
  std::vector<std::vector<int>> rows(4, numbers);
  use(rows[0][at]);  // expect: out-of-bounds
  auto bits = withRoom<std::vector<bool>>(68);
  bits[64 + at] = true;                 // expect: out-of-bounds
  use(std::as_const(bits)[64 + at]);    // expect: out-of-bounds
}

static void strings(long at) {
  use(withRoom<std::string>(3)[at]);       // expect: out-of-bounds
  use(withRoom<std::wstring>(3)[at]);      // expect: out-of-bounds
  use(withRoom<std::u16string>(3)[at]);    // expect: out-of-bounds
  use(withRoom<std::pmr::string>(3)[at]);  // expect: out-of-bounds
  use(std::string_view("longer", 4)[at]);  // expect: out-of-bounds
}

static void others(long at) {
  struct {
    std::array<int, 4> values{};
    int after = 0;
  } holder;
  holder.values[at] = 1;  // expect: out-of-bounds
  int plenty[8] = {};
  use(std::span(plenty).first(4)[at]);    // expect: out-of-bounds
  use(std::span(plenty).first<4>()[at]);  // expect: out-of-bounds
  auto line = withRoom<std::deque<Point>>(203);
  line.push_front({});
  use(line[200 + at].x);     // expect: out-of-bounds
  use(line[FAULT << 20].x);  // expect: out-of-bounds
}

static void ends(long size) {
  use(std::vector<int>(size).front());            // expect: out-of-bounds
  use(withRoom<std::vector<int>>(size).back());   // expect: out-of-bounds
  use(withRoom<std::vector<bool>>(size).back());  // expect: out-of-bounds
  use(withRoom<std::string>(size).front());       // expect: out-of-bounds
  use(withRoom<std::deque<int>>(size).back());    // expect: out-of-bounds
  use(std::string_view("a", size).back());        // expect: out-of-bounds
  use(std::stack(std::deque<int>(size)).top());   // expect: out-of-bounds
  use(std::queue(std::deque<int>(size)).front());  // expect: out-of-bounds
}

int main() {
  vectors(opaque(3 + FAULT));
  strings(opaque(3 + FAULT));
  others(opaque(3 + FAULT));
  ends(opaque(1 - FAULT));
}
