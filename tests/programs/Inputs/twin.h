// Lets one source be both a faulty program and, with -DMENDED, its mended twin.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef MENDED
#define FAULT 0
#define PICK(faulty, mended) mended
#else
#define FAULT 1
#define PICK(faulty, mended) faulty
#endif

/// Guards each marked line under `// runs: apart`: a faulty run takes one of them, and the twin takes them all.
#define CHOSEN (!FAULT || atoi(getenv("CHOSEN_LINE")) == __LINE__)

#define NOINLINE __attribute__((noinline))

/// The same number, unknown to the optimiser.
static inline long opaque(long number) {
  volatile long copy = number;
  return copy;
}

/// The same pointer, unknown to the optimiser.
static inline void* hidden(const void* pointer) {
  void* volatile copy = (void*)pointer;
  return copy;
}

/// Makes a value needed.
static inline void use(long value) { (void)opaque(value); }

/// The bytes from one block to another, whatever the layout.
static inline long gap(const void* from, const void* to) { return opaque((intptr_t)to - (intptr_t)from); }

/// Ends the program with a message and status 1 unless the condition holds.
#define REQUIRE(condition) ((condition) ? (void)0 : unmet(#condition, __LINE__))

static inline void unmet(const char* condition, int line) {
  fprintf(stderr, "line %d requires %s\n", line, condition);
  _Exit(1);
}
