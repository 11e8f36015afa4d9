// One finding, and then a line of output.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  char* block = calloc(4, 1);
  volatile char beyond = block[3 + argc];
  free(block);
  puts("went on");
}
