// flags: -w
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>

#include "../Inputs/twin.h"

struct big {
  long words[4];
};
struct pair {
  double weight;
  long count;
};

static int calls;

static int release(struct big* big) { return calls += big != NULL; }
static void on_signal(int number) { calls += number == SIGUSR1; }
static long by_number(intptr_t data) { return data; }
static struct big turn(struct big big, struct pair pair) { return (struct big){{big.words[3] + pair.count}}; }
static struct pair split(unsigned char small) { return (struct pair){1, small}; }

static int first_of(int count, ...) {
  va_list rest;
  va_start(rest, count);
  const int first = count > 0 ? va_arg(rest, int) : 0;
  va_end(rest);
  return first;
}

/// Code at the very start of a mapping, with nothing before it.
static void* generate(void) {
  char* pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(pages, 4096);
  return memcpy(pages + 4096, "\x89\xf8\xc3", 3);  // mov %edi, %eax; ret
}

#define AS(type, function) ((type)hidden(function))

int main(void) {
  struct big big = {{1, 2, 3, 4}};
  AS(void (*)(void*, void*), release)(&big, NULL);
  AS(void (*)(int, siginfo_t*, void*), on_signal)(SIGUSR1, NULL, NULL);
  signal(SIGUSR1, on_signal), raise(SIGUSR1);
  REQUIRE(calls == 3);
  REQUIRE(AS(void* (*)(void*), by_number)(&big) == &big);
  REQUIRE(AS(int (*)(int, ...), first_of)(1, 5) + AS(int (*)(int, int), first_of)(1, 5) == 10);
  REQUIRE(AS(struct big(*)(struct big, struct pair), turn)(big, AS(struct pair(*)(), split)('\2')).words[0] == 6);
  REQUIRE(AS(size_t (*)(void*, int), strlen)("four", 0) == 4);
  REQUIRE(AS(int (*)(int), generate())(7) == 7);
}
