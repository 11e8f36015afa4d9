// flags: --belay-checks=strict -D_GNU_SOURCE
// What is still open at exit is reported where it was opened; not so a parent's, nor what was closed unseen.
#include <dirent.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../Inputs/twin.h"

static DIR* folder;

int main(void) {
  int (*volatile unseen)(int) = close;
  int ends[2], status;
  const int file = open("/dev/null", O_RDONLY);                    // expect: resource-leak
  FILE* stream = fopen("/dev/null", "r");                          // expect: resource-leak
  folder = opendir("/");                                           // expect: resource-leak
  REQUIRE(pipe(ends) == 0);                                        // expect: resource-leak
  FILE* wrapped = fdopen(open("/dev/zero", O_RDONLY), "r");
  fclose(wrapped);
  unseen(dup(file));
  close(0);
  REQUIRE(open("/dev/null", O_RDONLY) == 0 && open("/none", O_RDONLY) < 0);
  if (fork() == 0) _exit(0);
  REQUIRE(wait(&status) > 0 && status == 0);
  close(ends[0]);
  if (FAULT) return 0;
  close(file);
  fclose(stream);
  closedir(folder);
  close(ends[1]);
}
