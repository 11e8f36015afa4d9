// An array member or row that is named as a library call's buffer is the limit of that call.
#include <string.h>

#include "../Inputs/twin.h"

struct user {
  char name[8];
  char role[8];
  int id;
};

int main(void) {
  struct user local = {0}, *heap = calloc(1, sizeof *heap);
  char rows[3][8] = {0}, out[32];
  const char* name = hidden(PICK("12345678", "1234567"));
  strcpy(local.name, name);                     // expect: out-of-bounds
  strcpy(heap->name, name);                     // expect: out-of-bounds
  strcpy(rows[1], name);                        // expect: out-of-bounds
  memset(heap->role, 0, 8 + FAULT);             // expect: out-of-bounds
  memcpy(out, local.name, 8 + FAULT);           // expect: out-of-bounds
  strncpy(local.role, "a", opaque(8 + FAULT));  // expect: out-of-bounds
  memset(rows[0], 0, opaque(8 + FAULT));        // expect: out-of-bounds
  memset(heap, 0, sizeof *heap);
  memset(heap->name, 'n', 7 + FAULT);
  use(strlen(heap->name));  // expect: out-of-bounds
  free(heap);
}
