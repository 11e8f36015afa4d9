// status: 23
// Each construct that decides on a value.
#include "../Inputs/unset.h"

static void in_if(const unsigned char* n) {
  if (*n) taken();  // expect: uninitialized
}

static void in_while(const unsigned char* n) {
  int i = 0;
  while (i < *n) i++;  // expect: uninitialized
  use(i);
}

static void in_for(const unsigned char* n) {
  for (int i = 0; i < *n; i++) taken();  // expect: uninitialized
}

static void in_do(const unsigned char* n) {
  int i = 0;
  do i++;
  while (i < *n);  // expect: uninitialized
}

static void in_switch(const unsigned char* n) {
  switch (*n) {  // expect: uninitialized
    case 1: use(10); break;
    case 2: use(20); break;
  }
}

static void in_choice(const unsigned char* n) {
  use(*n ? opaque(1) : opaque(2));  // expect: uninitialized
}

static void in_constant_choice(const unsigned char* n) {
  use(*n ? 1 : 2);  // expect: uninitialized
}

static void in_and(const unsigned char* n) {
  (void)(*n && opaque(1));  // expect: uninitialized
}

static void in_or(const unsigned char* n) {
  (void)(*n || opaque(1));  // expect: uninitialized
}

static void in_negation(const unsigned char* n) {
  if (!(*n + 1 == 5)) taken();  // expect: uninitialized
}

int main(void) {
  void (*const each[])(const unsigned char*) = {in_if,     in_while,           in_for, in_do, in_switch,
                                                in_choice, in_constant_choice, in_and, in_or, in_negation};
  for (size_t i = 0; i < sizeof each / sizeof *each; i++) {
    unsigned char* n = FRESH(1);
    each[i](n);
    free(n);
  }
}
