// Links kept as distances between blocks, as XORs of addresses, and as integers added to null.
#include "../Inputs/twin.h"

struct relative {
  intptr_t distance;
};
struct node {
  uintptr_t neighbours;
  int value;
};

NOINLINE static int* target(struct relative* link) { return (int*)((intptr_t)link + link->distance); }

int main(void) {
  int* value = calloc(1, sizeof *value);
  struct relative link = {(intptr_t)value - (intptr_t)&link};
  *target(&link) = 4;
  REQUIRE(*(int*)((char*)0 + opaque((intptr_t)value)) == 4);
  free(value);

  struct node* head = NULL;
  for (int i = 1; i <= 100; i++) {
    struct node* node = malloc(sizeof *node);
    *node = (struct node){(uintptr_t)head, i};
    if (head) head->neighbours ^= (uintptr_t)node;
    head = node;
  }
  int sum = 0;
  for (uintptr_t previous = 0; head;) {
    struct node* next = (struct node*)(head->neighbours ^ previous);
    sum += head->value;
    previous = (uintptr_t)head;
    free(head);
    head = next;
  }
  REQUIRE(sum == 5050);
}
