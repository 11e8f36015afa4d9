// flags: --belay-checks=strict
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct link { struct link* next; };
struct item { int key; struct link link; TAILQ_ENTRY(item) entry; char name[]; };
static void* volatile kept;
static int table[8];

__attribute__((noinline)) static void keep(void* pointer) { kept = pointer; }
static struct item* owner(struct link* link) { return (struct item*)((char*)link - offsetof(struct item, link)); }
static char* release(char* block) { free(block); return NULL; }

static void keep_all(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  while (count-- > 0) keep(va_arg(arguments, void*));
  va_end(arguments);
}

int main(int argc, char** argv) {
  char local[32] = "";
  struct item* item = calloc(1, sizeof *item);
  keep_all(5, local + sizeof local, table + 8, &table[8], item + 1, item->name);
  keep(&((struct item*)0)->link);
  keep(&owner(&item->link)->key);
  keep(local + sizeof local + argc - 1);
  keep(argv + argc + 1);
  keep((void*)-1);
  for (char* p = local; p != local + sizeof local;) __builtin_prefetch(p++ + 64);

  TAILQ_HEAD(queue, item) queue = TAILQ_HEAD_INITIALIZER(queue);
  TAILQ_INSERT_TAIL(&queue, item, entry);
  TAILQ_REMOVE(&queue, TAILQ_LAST(&queue, queue), entry);
  free(item);

  char* text = strdup("text");
  char* grown = realloc(text, 100);
  if (grown != text) text = grown;
  text = release(text);
  for (int round = 0; round < 3; round++) {
    int fresh[2] = {0};
    int* end = fresh + 2;
    keep(end);
  }
}
