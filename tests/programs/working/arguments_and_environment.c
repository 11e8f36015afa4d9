// The vectors and strings that the kernel lays out are walked as single blocks.
#include <string.h>

#include "../Inputs/twin.h"

int main(int argc, char** argv, char** envp) {
  REQUIRE(&argv[argc + 1] == envp && argv[argc + 1] == envp[0]);
  char** last = envp;
  while (last[1]) last++;
  char* end = *last + strlen(*last);
  long terminators = 0;
  for (char* at = argv[0]; at <= end; at++) terminators += *at == 0;
  REQUIRE(terminators == argc + (last - envp) + 1);
  REQUIRE(((unsigned long*)(last + 2))[0] != 0);  // the auxiliary vector
  memset(argv[0], 0, end - argv[0]);
}
