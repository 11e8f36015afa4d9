// Children made in each way have the parent's blocks, or none, and the statuses that they chose.
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../Inputs/twin.h"

extern char** environ;

static int status_of(pid_t child) {
  int status;
  REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status));
  return WEXITSTATUS(status);
}

int main(int argc, char** argv) {
  if (argc > 1) return 5;
  char *block = strdup("parent"), *again[] = {argv[0], "child", NULL};
  pid_t child = fork();
  if (child == 0) {
    block[0] = 'c';
    free(block);
    for (int i = 0; i < 200000; i++) free(hidden(malloc(500)));
    exit(0);
  }
  REQUIRE(status_of(child) == 0 && block[0] == 'p');
  if ((child = vfork()) == 0) _exit(execv(argv[0], again));
  REQUIRE(status_of(child) == 5);
  if ((child = vfork()) == 0) _exit(0);
  REQUIRE(status_of(child) == 0);
  REQUIRE(posix_spawn(&child, argv[0], NULL, NULL, again, environ) == 0 && status_of(child) == 5);
  REQUIRE(system("exit 3") == 3 << 8);
  free(block);
}
