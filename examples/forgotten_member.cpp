// One constructor forgets a member, and a copy carries the gap along.
#include <cstdio>
#include <vector>

struct Retry {
  Retry(int attempts, int delay) : attempts(attempts), delay(delay) {}
  explicit Retry(int attempts) : attempts(attempts) {}

  int attempts;
  int delay;
};

int main() {
  std::vector<Retry> policies;
  policies.emplace_back(3, 10);
  const Retry eager(5);
  policies.push_back(eager);
  for (const Retry& policy : policies) {
    if (policy.delay > 60) std::puts("slow");
  }
}
