// flags: -std=c++20
// plain: containers/Inputs/grow.cpp
#include <array>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "../Inputs/twin.h"

void grow(std::vector<int>& numbers, std::string& text, std::deque<int>& line);

struct Point {
  int x, y;
};

constexpr int third(const std::array<int, 3>& values) { return values[2]; }
static_assert(third({1, 2, 3}) == 3);

#define END_OF(container) (&(container)[(container).size()])

int main() {
  std::vector<int> numbers;
  std::vector<Point> points;
  std::vector<std::array<int, 2>> pairs;
  std::string text;
  std::deque<int> line;
  hidden(&numbers[0]), hidden(&numbers.front()), hidden(std::addressof(numbers[0]));
  hidden(&points[0].x), hidden(&pairs[0][0]);
  REQUIRE(text[text.size()] == 0);

  grow(numbers, text, line);
  REQUIRE(END_OF(numbers) - &numbers[0] == 1000);
  for (std::size_t index = 0; index < 1000; ++index) REQUIRE(numbers[index] + line[999 - index] + text[index] == 'x');
  while (line.size() > 1) {
    line.pop_front();
    REQUIRE(line[line.size() - 1] == line.back() && line[0] == line.front());
  }
  REQUIRE(third({1, 2, static_cast<int>(opaque(3))}) == 3);
}
