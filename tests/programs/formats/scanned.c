// What `scanf` stores through is held to the conversion, and is set exactly as far as the call has got.
#include <stdarg.h>
#include <string.h>

#include "../Inputs/twin.h"

static int parse(const char* text, const char* format, ...) {
  va_list list;
  va_start(list, format);
  const int count = vsscanf(text, format, list);  // expect: bad-format
  va_end(list);
  return count;
}

int main(void) {
  short half = 0;
  long whole = 0;
  double real = 0;
  int letter = 0, first, second, used, third;
  char word[8], tail[16], *room = malloc(8), *made;
  sscanf("1", PICK("%d", "%hd"), &half);                     // expect: bad-format
  sscanf("1", PICK("%d", "%ld"), &whole);                    // expect: bad-format
  sscanf("1", PICK("%f", "%lf"), &real);                     // expect: bad-format
  sscanf("1", PICK("%c", "%d"), &letter);                    // expect: bad-format
  sscanf("1", "%d", PICK(letter, &letter));                  // expect: bad-format
  sscanf("1 2", PICK("%d %d", "%d %*d"), &letter);           // expect: bad-format
  sscanf("a", PICK("%[a-z", "%7[]a-z]"), word);              // expect: bad-format
  parse("1", PICK("%lf", "%d"), &letter);
  sscanf("a", PICK("%8s", "%7s"), word);                     // expect: out-of-bounds
  sscanf("abcdefghi", PICK("%9c", "%8c"), word);             // expect: out-of-bounds
  sscanf(PICK("12345678", "1234567"), "%s", room);           // expect: out-of-bounds
  REQUIRE(sscanf(PICK("1 x", "1 2"), "%d%n %d", &first, &used, &second) >= 1 && first == 1 && used == 1);
  if (second == 2) use(0);                                   // expect: uninitialized
  REQUIRE(sscanf("ab made", "%s %ms", tail, &made) == 2 && strcmp(made, "made") == 0);
  if (tail[PICK(3, 2)] == 0) use(0);                         // expect: uninitialized
  REQUIRE(parse("-151521033", "%d", &third) == 1 && third == -151521033);
  free(made);
  free(room);
}
