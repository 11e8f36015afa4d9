// runs: apart
// Containers copy and move an unset member in silence. A use inside a system header stands on the user's line.
#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "../Inputs/unset.h"

struct Job {
  explicit Job(int id) : id(id) {}
  int id;
  int priority MEND(= 0);
};

int main() {
  std::vector<Job> jobs;
  for (int i = 0; i < 100; i++) jobs.emplace_back(i * 37 % 100);
  std::sort(jobs.begin(), jobs.end(), [](const Job& a, const Job& b) { return a.id < b.id; });
  const std::deque<Job> queue(jobs.begin(), jobs.end());
  const std::map<int, Job> byId{{1, Job(1)}};
  const std::optional<Job> maybe = jobs[3];
  const std::function<Job()> captured = [job = jobs[4]] { return job; };
  std::array<int, 4> array MEND({});
  int swapped = array[0] = 1;
  std::swap(swapped, array[1]);
  REQUIRE(jobs[9].id == 9 && queue[50].id == 50 && maybe->id == 3 && captured().id == 4 && array[1] == 1);

  if (CHOSEN && jobs[0].priority) taken();            // expect: uninitialized
  if (CHOSEN && queue[50].priority) taken();          // expect: uninitialized
  if (CHOSEN && byId.at(1).priority) taken();         // expect: uninitialized
  if (CHOSEN && maybe->priority) taken();             // expect: uninitialized
  if (CHOSEN && captured().priority) taken();         // expect: uninitialized
  if (CHOSEN && swapped) taken();                     // expect: uninitialized
  if (CHOSEN) hidden(&std::max(array[0], array[2]));  // expect: uninitialized
}
