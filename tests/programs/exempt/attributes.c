// Each spelling exempts its function, inlined or not, and leaves the code around the call checked.
#include "../Inputs/twin.h"

#define INLINE static inline __attribute__((always_inline))

struct pair {
  char first[2], second[2];
};

__attribute__((no_sanitize("address"))) NOINLINE static char by_name(const char* p) { return p[4]; }
__attribute__((no_sanitize("undefined", "address"))) NOINLINE static char in_list(const char* p) { return p[4]; }
__attribute__((no_sanitize_address)) NOINLINE static char old_spelling(const char* p) { return p[4]; }
__attribute__((belay_unchecked)) NOINLINE static char own(const char* p) { return p[4]; }
__attribute__((no_sanitize("address"))) INLINE char by_name_inlined(const char* p) { return p[4]; }
__attribute__((belay_unchecked)) INLINE char own_inlined(const char* p) { return p[4]; }
__attribute__((belay_unchecked)) static char member(const struct pair* p) { return p->first[opaque(2)]; }

__attribute__((belay_unchecked)) static char on_the_declaration(const char* p);
static char on_the_declaration(const char* p) { return p[4]; }

__attribute__((no_sanitize("thread"))) static char another_sanitizer(const char* p) {
  return p[3 + FAULT];  // expect: out-of-bounds
}

int main(void) {
  char* block = calloc(4, 1);
  by_name(block), in_list(block), old_spelling(block), own(block);
  by_name_inlined(block), own_inlined(block), on_the_declaration(block);
  member((struct pair*)block);
  another_sanitizer(block);
  use(block[3 + FAULT]);  // expect: out-of-bounds
  free(block);
}
