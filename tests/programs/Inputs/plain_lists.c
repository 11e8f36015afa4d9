// Variadic functions that are not rebuilt.
#include <stdarg.h>

void relay(void (*sink)(const char*, va_list), const char* format, ...) {
  va_list list;
  va_start(list, format);
  sink(format, list);
  va_end(list);
}

void callWithOthers(void (*variadic)(const char*, ...)) { variadic("%s %f", "plain", 1.5); }
