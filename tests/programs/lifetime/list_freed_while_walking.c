// The link is read from the node that was just freed.
#include "../Inputs/twin.h"

struct node {
  struct node* next;
};

int main(void) {
  struct node* head = calloc(1, sizeof *head);
  struct node* next = head->next;
  free(head);
  next = PICK(head->next, next);  // expect: use-after-free
  hidden(next);
}
