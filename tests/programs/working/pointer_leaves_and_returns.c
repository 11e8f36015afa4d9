// Biased base pointers, as in numerical code and compressors: out of range when stored, in range when used.
#include <stdint.h>
#include <stdlib.h>

struct window {
  const unsigned char* base;
};

__attribute__((noinline)) static double sum(const double* one_based, int n) {
  double total = 0;
  for (int i = 1; i <= n; i++) total += one_based[i];
  return total;
}

__attribute__((noinline)) static int at(const struct window* w, long position) { return w->base[position]; }

int main(void) {
  double* values = calloc(5, sizeof *values);
  unsigned char *other = calloc(64, 1), *data = calloc(64, 1);
  struct window* w = malloc(2 * sizeof *w);
  volatile long bias = (intptr_t)data - (intptr_t)other;
  w[0].base = data - bias;  // the same address as `other`, yet a pointer to `data`
  w[1].base = other;
  int bad = sum(values - 1, 5) != 0 || at(&w[0], bias + 3) != 0 || at(&w[1], 3) != 0;
  free(w);
  free(data);
  free(other);
  free(values);
  return bad;
}
