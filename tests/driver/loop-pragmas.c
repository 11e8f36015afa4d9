// A loop that Clang transforms as its pragma asks builds with -Werror, though its checks may prevent that.
// RUN: clang-22 -O2 -Werror -c %s -o %t.o
// RUN: belay-cc -O2 -Werror -c %s -o %t.o

int gather(const int* values, const int* places, int count) {
  int sum = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < count; ++i) sum += values[places[i]];
  return sum;
}
