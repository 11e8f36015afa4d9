// runs: apart
// Padding may leave the process, but an unset member beside it may not.
#include <unistd.h>

#include "../Inputs/unset.h"

struct event {
  char kind;
  long stamp;
  char urgent;
  short source;
};

static void fill(struct event* event, int whole) {
  event->kind = 'k', event->stamp = 1, event->source = 2;
  if (whole) event->urgent = 0;
}

int main(void) {
  FILE* stream = tmpfile();
  struct event local, log[3], *heap = malloc(sizeof *heap);
  char bytes[sizeof local];
  fill(&local, !FAULT), fill(heap, !FAULT), fill(&log[0], 1), fill(&log[1], 1), fill(&log[2], !FAULT);
  memcpy(bytes, &local, sizeof local);
  fwrite(log, sizeof *log, 2, stream);

  if (CHOSEN) write(fileno(stream), &local, sizeof local);  // expect: uninitialized
  if (CHOSEN) write(fileno(stream), heap, sizeof *heap);    // expect: uninitialized
  if (CHOSEN) write(fileno(stream), bytes, sizeof bytes);   // expect: uninitialized
  if (CHOSEN) fwrite(log, sizeof *log, 3, stream);          // expect: uninitialized
  free(heap), fclose(stream);
}
