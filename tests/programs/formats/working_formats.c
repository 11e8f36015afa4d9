// flags: -D_GNU_SOURCE -pthread
// What working programs print is silent, and comes out as in a plain build.
#include <errno.h>
#include <inttypes.h>
#include <printf.h>
#include <stdarg.h>
#include <string.h>
#include <wchar.h>
#include <stddef.h>

#include "../Inputs/twin.h"

static char out[512];

static const char* format(const char* text, ...) {
  va_list list;
  va_start(list, text);
  vsprintf(out, text, list);
  va_end(list);
  return out;
}

// Directly, and through a `va_list`.
#define GIVES(wanted, text, ...)                                                \
  REQUIRE(sprintf(out, hidden(text), __VA_ARGS__) == (int)strlen(wanted) && strcmp(out, wanted) == 0 && \
          strcmp(format(text, __VA_ARGS__), wanted) == 0)

static int printPoint(FILE* stream, const struct printf_info* info, const void* const* arguments) {
  const int* point = *(const int* const*)arguments[0];
  return fprintf(stream, "(%d,%d)", point[0], point[1]);
}

static int describePoint(const struct printf_info* info, size_t count, int* types, int* sizes) {
  if (count > 0) types[0] = PA_POINTER;
  return 1;
}

int main(void) {
  const char unterminated[3] = {'a', 'b', 'c'};
  enum { kOne = 1 } one = kOne;
  int point[2] = {3, 4}, count;
  GIVES("abc|ab", "%.3s|%.*s", unterminated, 2, unterminated);
  GIVES("", "%.*s", 0, (char*)NULL);
  GIVES("1 1 1 A", "%hhd %hu %u %c", (char)1, (short)1, one, 'A');
  GIVES("-1 1 2 3 4", "%" PRId64 " %llu %zu %td %jd", (int64_t)-1, 1UL, (size_t)2, (ptrdiff_t)3, (intmax_t)4);
  GIVES("0x10 10", "%p %lx", (uintptr_t)16, (void*)16);
  GIVES("b a   7", "%2$s %1$s %4$*3$d", "a", "b", 3, 7);
  GIVES("1 2 3 4 5 6 7 8 9 1.5 x", "%g %g %g %g %g %g %g %g %g %Lg %s", 1., 2., 3., 4., 5., 6., 7., 8., 9., 1.5L, "x");
  GIVES("1 2 3 4 5 6 2.5 7", "%d %d %d %d %d %d %Lg %s", 1, 2, 3, 4, 5, 6, 2.5L, "7");
  GIVES("+01|1  |0x1|1000", "%+03d|%-3d|%#x|%'d", 1, 1, 1, 1000);
  GIVES("wide w", "%ls %lc", L"wide", (wint_t)L'w');
  GIVES("only 1", "only %d", 1, "more", 2.5);
  GIVES("ab", "a%nb", &count);
  REQUIRE(count == 1);
  errno = ENOENT;
  GIVES("No such file or directory 100%", "%m %d%%", 100);
  register_printf_specifier('P', printPoint, describePoint);
  GIVES("(3,4) 5", "%P %d", point, 5);
  REQUIRE(snprintf(NULL, 0, "%s", "four") == 4);
  char *made, exact[5];
  REQUIRE(asprintf(&made, "%s!", "abc") == 4 && sprintf(exact, "%s", made) == 4 && exact[4] == 0);
  free(made);
}
