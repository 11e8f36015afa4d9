// runs: apart
// status: 23
// The last pointer is inside a block that is freed.
#include "../Inputs/leaks.h"

struct user {
  char *name, *address;
};

struct message {
  long count;
  char* parts[];
};

static struct user* make_user(void) {
  struct user* user = malloc(sizeof *user);
  user->name = fresh();
  user->address = fresh();
  return user;
}

static void destroy(struct user* user) {
  free(user->name);
  FORGET(free(user->address)), free(user);  // expect: leak
}

int main(void) {
  destroy(make_user());

  char** rows = malloc(3 * sizeof *rows);
  for (int i = 0; i < 3; i++) rows[i] = fresh();
  FORGET(free(rows[0]), free(rows[1]), free(rows[2])), free(rows);  // expect: leak

  struct message* message = malloc(sizeof *message + 2 * sizeof(char*));
  message->parts[1] = fresh();
  FORGET(free(message->parts[1])), free(message);  // expect: leak

  char** large = calloc(1 << 20, sizeof *large);
  large[(1 << 20) - 1] = fresh();
  FORGET(free(large[(1 << 20) - 1])), free(large);  // expect: leak

  void (*volatile release)(void*) = free;
  struct user* user = make_user();
  free(user->name);
  FORGET(free(user->address)), release(user);  // expect: leak

  // Of two owners, the second to go loses the block. The dangling pointers to them hold nothing.
  struct user *first = calloc(1, sizeof *first), *second = calloc(1, sizeof *second);
  first->name = second->name = fresh();
  free(first);
  FORGET(free(second->name)), free(second);  // expect: leak
}
