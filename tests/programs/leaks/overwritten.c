// runs: apart
// status: 23
// The last pointer is overwritten, in each kind of holder and by each kind of assignment.
#include <stdatomic.h>

#include "../Inputs/leaks.h"

struct user {
  int id;
  char* name;
};

char *global, *table[4];
static _Thread_local char* per_thread;
static _Atomic(char*) shared;

static void rename_user(struct user* user) {
  FORGET(free(user->name)), user->name = strdup("new");  // expect: leak
}

static void read_into(char** out) {
  FORGET(free(*out)), *out = strdup("line");  // expect: leak
}

static void remember(void) {
  static char* last;
  FORGET(free(last)), last = fresh();  // expect: leak
}

int main(void) {
  char* local = fresh();
  FORGET(free(local)), local = fresh();  // expect: leak
  FORGET(free(local)), local = "fixed";  // expect: leak

  global = fresh();
  FORGET(free(global)), global = NULL;  // expect: leak
  per_thread = fresh();
  FORGET(free(per_thread)), per_thread = NULL;  // expect: leak
  table[opaque(2)] = fresh();
  FORGET(free(table[2])), table[opaque(2)] = table[1];  // expect: leak

  char** row = calloc(4, sizeof *row);
  row[3] = fresh();
  FORGET(free(row[3])), row[opaque(3)] = NULL;  // expect: leak
  free(row);

  struct user* user = calloc(1, sizeof *user);
  user->name = fresh();
  rename_user(user);
  free(user->name);
  free(user);

  char* line = NULL;
  read_into(&line);
  read_into(&line);
  free(line);

  remember();
  remember();

  char *first = fresh(), *second = first;
  first = NULL;
  FORGET(free(second)), second = NULL;  // expect: leak

  char* cursor = fresh();
  cursor += 6;
  FORGET(free(cursor - 6)), cursor = NULL;  // expect: leak

  union {
    char* text;
    long number;
  } value = {fresh()};
  FORGET(free(value.text)), value.number = 7;  // expect: leak

  shared = fresh();
  FORGET(free(shared)), atomic_store(&shared, NULL);  // expect: leak
}
