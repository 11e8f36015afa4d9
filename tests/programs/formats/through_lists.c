// A wrapper's format is held to what the wrapper's caller has passed.
#include <stdarg.h>

#include "../Inputs/twin.h"

static char out[128];

NOINLINE static void deep(const char* format, va_list list) {
  vsnprintf(out, sizeof out, format, list);  // expect: bad-format
}

NOINLINE static void stamp(const char* format, ...) {
  va_list list;
  va_start(list, format);
  vsnprintf(out, sizeof out, format, list);
  va_end(list);
}

static void logged(int level, const char* format, ...) {
  va_list list;
  va_start(list, format);
  stamp("%d %s", level, "and another list");
  deep(format, list);
  va_end(list);
}

static void copied(const char* format, ...) {
  va_list list, copy;
  va_start(list, format);
  va_copy(copy, list);
  vsnprintf(NULL, 0, format, copy);  // expect: bad-format
  va_end(copy);
  va_end(list);
}

static void afterItsOwn(int count, ...) {
  va_list list;
  va_start(list, count);
  while (count-- > 0) use(va_arg(list, double));
  vsprintf(out, va_arg(list, const char*), list);  // expect: bad-format
  va_end(list);
}

static void strings(const char* format, ...) {
  va_list list;
  va_start(list, format);
  vsnprintf(out, sizeof out, format, list);  // expect: use-after-free
  va_end(list);
}

int main(void) {
  void (*volatile indirect)(const char*, ...) = copied;
  char* name = calloc(4, 1);
  logged(1, PICK("%s %s", "%s %d"), "text", 2);
  indirect(PICK("%d %d", "%d"), 1);
  afterItsOwn(9, 1., 2., 3., 4., 5., 6., 7., 8., 9., PICK("%d", "%f"), 10.);
  if (FAULT) free(name);
  strings("%d %s", 1, name);
  if (!FAULT) free(name);
}
