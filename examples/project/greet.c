#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  char* name = calloc(8, 1);
  for (int i = 0; argv[1][i]; ++i) name[i] = argv[1][i];  // some names are longer
  printf("Hello, %.8s\n", name);
  free(name);
  return 0;
}
