// Plain code refills a holder that it was not handed in that call, with an address that repeats.
#include <getopt.h>
#include <search.h>

#include "../Inputs/twin.h"

NOINLINE static void parse(int by_library) {
  char name[] = "p", option[] = "-nvalue", *arguments[] = {name, option, NULL};
  optind = 0;
  if (by_library) REQUIRE(getopt(2, arguments, "n:") == 'n');
  if (!by_library) optarg = option + 2;
  REQUIRE(optarg[0] == 'v');
}

struct link {
  struct link *next, *previous;
};

static struct link first, last;

NOINLINE static void enqueue(int by_library) {
  struct link middle = {&last, &first};
  if (by_library) insque(&middle, &first);
  if (!by_library) first.next = last.previous = &middle;
  REQUIRE(((struct link*)hidden(&last))->previous->next == &last);
  first.next = &last;
}

int main(void) {
  for (int round = 0; round < 6; round++) {
    parse(round % 2);
    enqueue(round % 2);
  }
}
