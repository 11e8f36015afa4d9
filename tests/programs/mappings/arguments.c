// The vectors are one block, and their strings another.
#include "../Inputs/twin.h"

extern char** environ;

int main(int argc, char** argv, char** envp) {
  argv[opaque(PICK(100000, argc))] = NULL;                 // expect: out-of-bounds
  argv[opaque(PICK(-8, argc))] = NULL;                     // expect: out-of-bounds
  use(envp[PICK(gap(envp, argv[0]) / 8 + 8, 0)] != NULL);  // expect: out-of-bounds
  argv[0][opaque(PICK(1 << 24, 0))] = 'x';                 // expect: out-of-bounds
  use(argv[0][PICK(gap(argv[0], argv), 0)]);               // expect: out-of-bounds
  free(hidden(PICK(argv[0], NULL)));                       // expect: invalid-free
  free(hidden(PICK(environ, NULL)));                       // expect: invalid-free
}
