// flags: -w
// status: 23
#include "../Inputs/twin.h"

struct big {
  long words[4];
};
struct bigger {
  long words[5];
};

static int add(int a, int b) { return a + b; }
static long widen(long a) { return a; }
static double halve(double a) { return a / 2; }
static void nothing(int a) { use(a); }
static long head(struct big b) { return b.words[0]; }
static int branch(int a, int b) { return b > 0 ? a : opaque(0); }
static int apply(int (*function)(), int a) { return PICK(function(a), function(a, a)); }  // expect: bad-call

// clang-format off
static int old_style(a, b) int a, b; { return a + b; }
// clang-format on

#define AS(type, function) ((type)hidden(function))

int main(void) {
  use(PICK(AS(int (*)(int), add)(1), AS(int (*)(int, int), add)(1, 2)));  // expect: bad-call
  use(AS(long (*)(PICK(int, long)), widen)(1));                           // expect: bad-call
  use(AS(double (*)(PICK(long, double)), halve)(1) > 0);                  // expect: bad-call
  use(AS(PICK(long, double)(*)(double), halve)(1));                       // expect: bad-call
  PICK(use, )(AS(PICK(int, void)(*)(int), nothing)(1));                   // expect: bad-call
  struct PICK(bigger, big) value = {{0}};
  use(AS(long (*)(__typeof__(value)), head)(value));  // expect: bad-call

  // The optimiser sees these callees.
  use(apply(branch, 1));
  long (*known)(PICK(int, long)) = (void*)widen;
  use(known(1));                                      // expect: bad-call
  use(((double (*)(PICK(float, double)))halve)(1) > 0);  // expect: bad-call
  use(PICK(old_style(1), old_style(1, 2)));           // expect: bad-call
}
