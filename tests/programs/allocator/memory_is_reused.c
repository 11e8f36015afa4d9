// Gigabytes pass through the allocator while little is live, and the process stays small.
#include <string.h>
#include <sys/resource.h>

#include "../Inputs/twin.h"

int main(void) {
  for (int i = 0; i < 1000000; i++) free(hidden(memset(hidden(malloc(1000)), 1, 1000)));
  for (int i = 0; i < 500; i++) free(hidden(memset(hidden(malloc(1 << 20)), 1, 1 << 20)));
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  REQUIRE(usage.ru_maxrss < 400 * 1024);
}
