// The link to the next node is read from a node that is gone.
#include <stdlib.h>

struct node { struct node* next; };

int main(void) {
  struct node* list = calloc(1, sizeof *list);
  while (list != NULL) {
#ifndef MENDED
    free(list);
    list = list->next;  // expect: use-after-free
#else
    struct node* next = list->next;
    free(list);
    list = next;
#endif
  }
}
