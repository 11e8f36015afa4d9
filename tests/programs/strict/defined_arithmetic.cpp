// flags: --belay-checks=strict -std=c++20
#include <sys/select.h>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#if __has_feature(undefined_behavior_sanitizer)
#error the program must not see the checks
#endif

static volatile long sink;

[[clang::no_sanitize("undefined")]] static int wrap(int value) { return value + 1; }
[[clang::no_sanitize("implicit-conversion")]] static char narrow(int value) { return value; }

#if __has_feature(undefined_behavior_sanitizer)
#error nor after code was generated
#endif

int main() {
  volatile int most = INT_MAX, minus = -1;
  volatile unsigned all = -1;
  volatile double zero = 0;
  all = all & ~4;
  sink = all + 10 + (all << 4) + static_cast<unsigned char>(most) + static_cast<unsigned>(minus);
  sink = long{most << 1} + wrap(most) + narrow(most) + (1 / zero > 0);

  const std::vector<int> numbers{300, -1, 70000};
  std::vector<unsigned char> bytes(3);
  std::copy(numbers.begin(), numbers.end(), bytes.begin());
  sink = std::accumulate(numbers.begin(), numbers.end(), char{0});
  sink = static_cast<long>(std::mt19937(1)() + std::hash<std::string>()(std::to_string(minus)) % 8);
  fd_set set;
  FD_ZERO(&set);
  FD_SET(63 + minus + 1, &set);
}
