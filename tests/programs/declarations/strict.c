// with: declarations/Inputs/definitions.c
// flags: -w --belay-checks=strict
#include "../Inputs/twin.h"

struct packet;
enum colour { RED, GREEN };

extern PICK(int, unsigned) limit;      // expect: decl-conflict
extern PICK(int, char) * title;        // expect: decl-conflict
int length(PICK(char, struct packet)*);  // expect: decl-conflict
PICK(void, int) negate(int);           // expect: decl-conflict
extern enum colour counter;
extern const volatile int table[];
int add(), first(char*);

static int count(int* counter) { return *counter; }

int main(void) {
  int zero = 0;
  use(limit + (title != NULL) + length((void*)&zero) + counter + table[0] + add(1, 2) + first(""));
  negate(1);
  ((int (*)(PICK(void, int)*))hidden(count))(&zero);  // expect: bad-call
  ((PICK(void, int)(*)(int*))hidden(count))(&zero);   // expect: bad-call
  use(PICK(((int (*)(int*, int))hidden(count))(&zero, 1), 0));  // expect: bad-call
  ((int (*)(const int*))hidden(count))(&zero);
}
