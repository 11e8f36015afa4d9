// Shared by the tests of unset values.
#pragma once

#include <string.h>

#include "twin.h"

/// Code that only the mended twin has, such as an initialiser.
#ifdef MENDED
#define MEND(...) __VA_ARGS__
#else
#define MEND(...)
#endif

/// A heap block that is unset, except in the mended twin.
#define FRESH(size) PICK(malloc(size), calloc(size, 1))

/// The body of a branch.
static inline void taken(void) { use(1); }

/// Branches on each byte.
static inline void test_each(const void* bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (((const unsigned char*)bytes)[i] == 'x') taken();
}
