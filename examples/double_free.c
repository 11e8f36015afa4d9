// Copying a struct copies its pointer, so two owners free one block.
#include <stdlib.h>
#include <string.h>

struct document {
  char* title;
};

int main(void) {
  struct document original = {strdup("minutes")};
  struct document copy = original;
  free(original.title);
  free(copy.title);
  return 0;
}
