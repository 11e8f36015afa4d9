// Blocks held only through an embedded link, recovered by subtracting an offset.
#include <stddef.h>
#include <stdlib.h>

struct link {
  struct link* next;
};
struct timer {
  long deadline;
  char name[12];
  struct link queue;
};

static struct link* pending;

static void schedule(long deadline) {
  struct timer* t = malloc(sizeof *t);
  t->deadline = deadline;
  t->queue.next = pending;
  pending = &t->queue;
}

int main(void) {
  for (long d = 1; d <= 4; d++) schedule(d);
  long sum = 0;
  while (pending) {
    struct timer* t = (struct timer*)((char*)pending - offsetof(struct timer, queue));
    pending = pending->next;
    sum += t->deadline;
    free(t);
  }
  return sum == 10 ? 0 : 1;
}
