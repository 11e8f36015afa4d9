// Shows whether frames that have ended left bounds behind on the stack. Needs plain_calls.c.
#pragma once

#include "twin.h"

#ifdef __cplusplus
extern "C"
#endif
    int
    lend_frame(int (*callback)(char*, int));

static int read_every_byte(char* bytes, int size) {
  int sum = 0;
  for (int i = 0; i < size; i++) sum += *(char*)hidden(bytes + i) + bytes[i];
  return sum == 2 * size;
}

static inline void require_clean_stack(void) { REQUIRE(lend_frame(read_every_byte)); }
