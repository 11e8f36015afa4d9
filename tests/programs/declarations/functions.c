// with: declarations/Inputs/definitions.c
// flags: -std=gnu99 -w -Wno-error=implicit-function-declaration
#include "../Inputs/twin.h"

struct big {
  long words[PICK(3, 4)];
};

#ifdef MENDED
int add(int, int), negate(int);
double halve(double);
#else
int add(int);          // expect: decl-conflict
int negate(int, int);  // expect: decl-conflict
#endif
long widen(PICK(int, long));                        // expect: decl-conflict
int first(PICK(long, const char*));                 // expect: decl-conflict
PICK(int, double) third(int);                       // expect: decl-conflict
PICK(int, void) reset(int);                         // expect: decl-conflict
long last(struct big);                              // expect: decl-conflict
int twice();                                        // expect: decl-conflict
int compare(const void*, PICK(int, const void*));   // expect: decl-conflict

int main(void) {
  use(PICK(add(1), add(1, 2)));
  use(PICK(negate(1, 2), negate(1)));
  use(widen(1) + first(0) + third(1));
  PICK(use, )(reset(1));
  use(last((struct big){{0}}));
  use(twice(1) + twice(PICK(1.0, 1)));
  use(halve(1));  // expect: decl-conflict
  hidden(compare);
}
