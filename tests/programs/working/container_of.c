// Enclosing structs are recovered from members of each storage class, and from a list head that has none.
#include <stddef.h>

#include "../Inputs/twin.h"

#define CONTAINER_OF(pointer, type, member) ((type*)((char*)(pointer)-offsetof(type, member)))

struct link {
  struct link* next;
};
struct task {
  long id;
  char name[200];
  struct link link;
};

static struct task global = {1};

NOINLINE static struct task* task_of(struct link* link) { return CONTAINER_OF(link, struct task, link); }

int main(void) {
  struct task local = {2}, *heap = calloc(1, sizeof *heap);
  struct link head = {&global.link};
  global.link.next = &local.link;
  local.link.next = &heap->link;
  heap->link.next = &head;
  long sum = 0;
  for (struct task* task = task_of(head.next); &task->link != &head; task = task_of(task->link.next)) sum += task->id;
  REQUIRE(sum == 3);
  REQUIRE(task_of(&head)->link.next == &global.link);
  REQUIRE(CONTAINER_OF(hidden(local.name), struct task, name)->id == 2);
  REQUIRE((size_t) & ((struct task*)hidden(NULL))->link == offsetof(struct task, link));
  free(heap);
}
