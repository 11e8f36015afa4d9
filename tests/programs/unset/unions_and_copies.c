// Unset bytes that are only moved, or overwritten before their use.
#include "../Inputs/unset.h"

struct value {
  char tag;
  union {
    char letter;
    int number;
    double real;
    char text[24];
  };
};
union small {
  char letter;
  long number;
};

NOINLINE static struct value letter(char letter) {
  struct value value;
  value.tag = 'c', value.letter = letter;
  return value;
}

NOINLINE static union small relay(union small small) { return small; }

NOINLINE static void swap(void* left, void* right, size_t size) {
  for (char *a = left, *b = right; size--; a++, b++) {
    const char kept = *a;
    *a = *b, *b = kept;
  }
}

NOINLINE static int find(int wanted, int* found) {
  if (wanted < 0) return 0;
  *found = wanted;
  return 1;
}

int main(void) {
  struct value a = letter('a'), b = letter('b');
  swap(&a, &b, sizeof a);
  REQUIRE(a.tag == 'c' && a.letter == 'b' && b.letter == 'a');
  union small small;
  small.letter = 's';
  REQUIRE(relay(small).letter == 's');

  for (int wanted = -1; wanted <= 1; wanted++) {
    int found, previous;
    const int has = find(wanted, &found), copy = found;
    if (has && copy != wanted) return 1;
    if (wanted > 0) previous = 1;
    use(wanted > 0 ? previous : 0);
  }

  int never, dead;
  double real;
  (void)never;
  use(sizeof never);
  dead = never * 2 + 1, real = real * 2;
  dead = 3, real = 4;
  REQUIRE(dead + real == 7);

  struct value partly = {.tag = 't'};
  static int zeroed[4];
  char padded[16] = "a";
  REQUIRE(partly.letter == 0 && zeroed[3] == 0 && padded[15] == 0);
}
