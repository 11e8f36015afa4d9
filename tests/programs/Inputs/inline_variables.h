// Variables that every file defines and the linker merges.
#pragma once

inline int shared_table[4] = {1, 2, 3, 4};
inline thread_local int shared_per_thread[4];

template <typename T>
struct Registry {
  static inline T slots[4];
};

inline int* function_static() {
  static int values[4];
  return values;
}

int* seen_elsewhere(int which);
