// runs: apart
// status: 23
// The last pointer is among the bytes that a copy or a fill replaces.
#include <strings.h>

#include "../Inputs/leaks.h"

struct entry {
  long key;
  char* value;
};

struct page {
  char padding[3000];
  char* note;
};

static struct page page, blank;

int main(void) {
  struct entry entry = {1, fresh()}, empty = {0};
  FORGET(free(entry.value)), entry = empty;  // expect: leak
  entry.value = fresh();
  FORGET(free(entry.value)), entry = (struct entry){.key = 2};  // expect: leak
  entry.value = fresh();
  FORGET(free(entry.value)), memset(&entry, 0, sizeof entry);  // expect: leak
  entry.value = fresh();
  FORGET(free(entry.value)), memcpy(&entry, &empty, sizeof entry);  // expect: leak

  page.note = fresh();
  FORGET(free(page.note)), page = blank;  // expect: leak
  page.note = fresh();
  FORGET(free(page.note)), bzero(&page, sizeof page);  // expect: leak

  struct entry* entries = calloc(100, sizeof *entries);
  entries[70].value = fresh();
  FORGET(free(entries[70].value)), memset(entries, 0, opaque(100) * sizeof *entries);  // expect: leak
  entries[70].value = fresh();
  FORGET(free(entries[70].value)), memcpy(entries + 50, entries, opaque(50) * sizeof *entries);  // expect: leak

  // Removing the first entry loses its value, and only moves the others.
  for (int i = 0; i < 3; i++) entries[i].value = fresh();
  FORGET(free(entries[0].value)), memmove(entries, entries + 1, opaque(2) * sizeof *entries);  // expect: leak
  finish(entries[0].value);
  finish(entries[1].value);
  free(entries);
}
