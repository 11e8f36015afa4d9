#include "inline_variables.h"

int* seen_elsewhere(int which) {
  int* const all[] = {shared_table, shared_per_thread, Registry<int>::slots, function_static()};
  return all[which];
}
