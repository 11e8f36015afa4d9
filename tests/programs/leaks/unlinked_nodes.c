// status: 23
// A node that a local still holds is not lost where it is unlinked, but where that local lets go.
#include "../Inputs/leaks.h"

struct node {
  struct node* next;
  int key;
};

static struct node* head;

static void push(int key) {
  struct node* node = malloc(sizeof *node);
  *node = (struct node){head, key};
  head = node;
}

static int pop(void) {
  struct node* node = head;
  head = node->next;
  SCAN();
  const int key = node->key;
  MEND(free(node));
  return key;  // expect: leak
}

static void remove_key(int key) {
  struct node** link = &head;
  for (struct node *node = head, *next; node;) {
    next = node->next;
    if (node->key == key) {
      *link = next;
      MEND(free(node));
    } else {
      link = &node->next;
    }
    node = next;  // expect: leak
  }
}

static void skip_second(void) {
  struct node* spare = PICK(NULL, head->next);
  head->next = head->next->next;  // expect: leak
  free(spare);
}

static void drop_first(void) {
  struct node* spare = PICK(NULL, head);
  head = head->next;  // expect: leak
  free(spare);
}

int main(void) {
  for (int key = 0; key < 10; key++) push(key);
  REQUIRE(pop() == 9);
  REQUIRE_LOST(1);
  remove_key(4);
  REQUIRE_LOST(1);
  skip_second();
  REQUIRE_LOST(1);
  drop_first();
  REQUIRE_LOST(1);
}
