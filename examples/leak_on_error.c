// An early return forgets the copy that the function has made.
#include <stdlib.h>
#include <string.h>

static int port_of(const char* address) {
  char* copy = strdup(address);
  char* colon = strchr(copy, ':');
  if (colon == NULL) return -1;
  int port = atoi(colon + 1);
  free(copy);
  return port;
}

int main(void) { return port_of("localhost:80") + port_of("localhost") == 79 ? 0 : 1; }
