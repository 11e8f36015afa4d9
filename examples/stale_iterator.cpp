// A vector grows and moves its elements while an iterator still points to their old place.
#include <algorithm>
#include <iostream>
#include <vector>

struct Job {
  int id;
  int priority;
};

int main() {
  std::vector<Job> queue{{1, 5}, {2, 9}};
  const auto urgent = std::max_element(queue.begin(), queue.end(), [](Job a, Job b) { return a.priority < b.priority; });
  queue.push_back({3, 1});
  std::cout << "next job: " << urgent->id << '\n';
}
