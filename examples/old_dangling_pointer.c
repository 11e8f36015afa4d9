// A pointer is used long after its block was freed, when a quarantine would have handed the memory out again.
#include <stdio.h>
#include <stdlib.h>

struct session {
  int user;
  char buffer[4000];
};

static struct session* open_session(int user) {
  struct session* session = calloc(1, sizeof *session);
  session->user = user;
  return session;
}

static struct session* last_admin;
static struct session* active[100000];

int main(void) {
  last_admin = open_session(0);
  free(last_admin);

  for (int day = 0; day < 2; ++day) {
    for (int i = 0; i < 100000; ++i) {
      free(active[i]);
      active[i] = open_session(i + 1);
    }
  }
  printf("the last administrator was user %d\n", last_admin->user);
  for (int i = 0; i < 100000; ++i) free(active[i]);
  return 0;
}
