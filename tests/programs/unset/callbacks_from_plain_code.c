// plain: Inputs/writers.c
// Plain frames reuse the stack of checked ones, and plain calls come between checked calls that carry unset members.
#include <setjmp.h>

#include "../Inputs/unset.h"
#include "../Inputs/writers.h"

static jmp_buf back;

NOINLINE static void leave_unset_stack(int jump) {
  char unset[8192], variable[opaque(1024)];
  hidden(unset), hidden(variable);
  if (jump) longjmp(back, 1);
}

NOINLINE static struct point half_set(void) {
  struct point point;
  point.x = 1;
  return point;
}

NOINLINE static void test_x(struct point point) { use(point.x); }
NOINLINE static void test_both(struct point point) { use(point.x), use(point.y); }
static void test_lent(const unsigned char* bytes, int length) { test_each(bytes, length); }

static int test_y;
NOINLINE static void test_either(struct point point) { use(test_y ? point.y : point.x); }

int main(void) {
  for (volatile int value = 0; value < 256; value++) {
    leave_unset_stack(0);
    lend_bytes(test_lent, value);
    if (!setjmp(back)) leave_unset_stack(1);
    lend_bytes(test_lent, value);

    test_x(half_set());
    lend_point(test_both, value);
    test_y = 0, test_either(half_set());
    test_y = 1, lend_point(test_either, value);
    half_set();
    test_both(make_point(value));
    test_both(ask_for_point(half_set));
  }
}
