// Lambdas that outlive what they captured.
#include <functional>
#include <memory>

#include "../Inputs/twin.h"

NOINLINE static std::function<long()> counter(long start) {
  return [PICK(&start, start)] {
    return start + 1;  // expect: use-after-scope
  };
}

struct Widget {
  long width = 3;
  auto measure() {
    return [PICK(this, *this)] {
      return width;  // expect: use-after-free
    };
  }
};

int main() {
  use(counter(opaque(1))());

  std::function<long()> later;
  {
    long local = opaque(2);
    later = [PICK(&local, local)] {
      return local;  // expect: use-after-scope
    };
  }
  use(later());

  auto measure = std::make_unique<Widget>()->measure();
  use(measure());
}
