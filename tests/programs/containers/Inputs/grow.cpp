#include <deque>
#include <string>
#include <vector>

void grow(std::vector<int>& numbers, std::string& text, std::deque<int>& line) {
  for (int number = 0; number < 1000; ++number) {
    numbers.push_back(number);
    text += 'x';
    line.push_front(-number);
  }
}
