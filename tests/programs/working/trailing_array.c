// The old idiom: a trailing array declared short and allocated long.
#include <stddef.h>
#include <stdlib.h>

struct polyline {
  int count;
  int x[1];
};
struct markers {
  int count;
  int at[8];
};

int main(void) {
  struct polyline* p = malloc(offsetof(struct polyline, x) + 30 * sizeof(int));
  struct markers* m = malloc(offsetof(struct markers, at) + 30 * sizeof(int));
  p->count = m->count = 30;
  for (int i = 0; i < p->count; i++) m->at[i] = p->x[i] = i;
  volatile int last = 29;
  int bad = p->x[last] + m->at[last] != 58;
  free(p);
  free(m);
  return bad;
}
