// runs: apart
// status: SIGSEGV
// Following an unset pointer gives one finding, and then ends the program.
#include "../Inputs/unset.h"

struct node {
  struct node* next;
  void (*visit)(void);
  int value;
};

int main(void) {
  struct node last = {0}, *node = malloc(sizeof *node), copy;
  int* local MEND(= &last.value);
  void (*callback)(void) MEND(= taken);
  MEND(node->next = &last; node->visit = taken;)
  if (CHOSEN) use(*local);                        // expect: uninitialized
  if (CHOSEN) *local = 1;                         // expect: uninitialized
  if (CHOSEN) use(node->next->value);             // expect: uninitialized
  if (CHOSEN) node->next->value = 1;              // expect: uninitialized
  if (CHOSEN) copy = *node->next, hidden(&copy);  // expect: uninitialized
  if (CHOSEN) callback();                         // expect: uninitialized
  if (CHOSEN) node->visit();                      // expect: uninitialized
  free(node);
}
