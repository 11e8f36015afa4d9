// A va_list walks registers and the caller's stack, is copied, and is handed to the library.
#include <stdarg.h>
#include <string.h>

#include "../Inputs/twin.h"

struct large {
  long values[5];
  char* text;
};

NOINLINE static long sum(int count, va_list list) {
  long total = 0;
  while (count--) total += *va_arg(list, long*) + va_arg(list, double);
  return total + va_arg(list, struct large).text[0];
}

NOINLINE static long twice(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  const long total = sum(count, list) + sum(count, copy);
  va_end(copy);
  va_end(list);
  return total;
}

NOINLINE static void print(char* out, const char* format, ...) {
  va_list list;
  va_start(list, format);
  vsnprintf(out, 16, format, list);
  va_end(list);
}

int main(void) {
  long n = 1;
  char out[16];
  REQUIRE(twice(7, &n, 1., &n, 1., &n, 1., &n, 1., &n, 1., &n, 1., &n, 1., (struct large){{0}, "\1"}) == 30);
  print(out, "%s%d%d%d%d%s", "a", 1, 2, 3, 4, "b");
  REQUIRE(strcmp(out, "a1234b") == 0);
}
