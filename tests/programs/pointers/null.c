// runs: apart
// Reads, writes and calls through null, some of which an optimiser may treat as unreachable.
#include "../Inputs/twin.h"

struct record {
  int id;
  char name[2000];
  int last;
};

static struct record record;
static void nothing(void) {}

int main(void) {
  struct record *known = PICK(NULL, &record), *unknown = hidden(known), copy;
  void (*known_call)(void) = PICK(NULL, nothing), (*volatile unknown_call)(void) = known_call;
  if (CHOSEN) use(unknown->id);                                       // expect: null-dereference
  if (CHOSEN) unknown->last = 1;                                      // expect: null-dereference
  if (CHOSEN) use(unknown->name[opaque(1999)]);                       // expect: null-dereference
  if (CHOSEN) copy = *unknown;                                        // expect: null-dereference
  if (CHOSEN) __atomic_fetch_add(&unknown->id, 1, __ATOMIC_RELAXED);  // expect: null-dereference
  if (CHOSEN) known->id = 1;                                          // expect: null-dereference
  if (CHOSEN) copy.id = known->last;                                  // expect: null-dereference
  if (CHOSEN) known_call();                                           // expect: null-dereference
  if (CHOSEN) unknown_call();                                         // expect: null-dereference
}
