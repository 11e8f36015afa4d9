// What the processor can do.
#pragma once

namespace belay::runtime {

inline bool hasAvx2() {
  static int answer = -1;
  if (answer < 0) {
    __builtin_cpu_init();
    answer = __builtin_cpu_supports("avx2") ? 1 : 0;
  }
  return answer == 1;
}

}  // namespace belay::runtime
