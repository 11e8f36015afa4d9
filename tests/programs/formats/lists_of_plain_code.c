// plain: Inputs/plain_lists.c
// What an earlier checked call has passed says nothing about a list that plain code makes or fills.
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "../Inputs/twin.h"

void relay(void (*sink)(const char*, va_list), const char* format, ...);
void callWithOthers(void (*variadic)(const char*, ...));

static char out[64];
static jmp_buf back;

static void sink(const char* format, va_list list) { vsnprintf(out, sizeof out, format, list); }

static void checked(const char* format, ...) {
  va_list list;
  va_start(list, format);
  sink(format, list);
  if (*format == '!') longjmp(back, 1);
  va_end(list);
}

int main(void) {
  checked("%d", 1);
  callWithOthers(checked);
  REQUIRE(strcmp(out, "plain 1.500000") == 0);
  if (setjmp(back) == 0) checked("!%d", 1);
  relay(sink, "%s %ld %g", "relayed", 2L, 0.5);
  REQUIRE(strcmp(out, "relayed 2 0.5") == 0);
}
