// flags: -D_GNU_SOURCE
// A modelled call sets exactly what it has written, and nothing when it fails.
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <sys/uio.h>

#include "../Inputs/twin.h"

int main(void) {
  struct stat status;
  struct tm when = {0};
  struct sockaddr_storage peer;
  char number[16], year[16], link[64], path[8];
  int ends[2];
  socklen_t length;
  stat(PICK("/none", "/"), &status);
  if (status.st_dev == 0) use(0);  // expect: uninitialized
  snprintf(number, sizeof number, "%ld", opaque(12));
  if (number[PICK(3, 2)] == 0) use(0);  // expect: uninitialized
  strftime(year, sizeof year, "%Y", &when);
  if (year[PICK(5, 4)] == 0) use(0);  // expect: uninitialized
  const ssize_t size = readlink("/proc/self/ns/net", link, sizeof link - 1);
  if (!FAULT) link[size] = 0;
  use(strlen(link));  // expect: uninitialized
  path[0] = '/';
  if (!FAULT) path[1] = 0;
  use(access(path, F_OK));  // expect: uninitialized
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  struct iovec part;
  if (!FAULT) part = (struct iovec){path, 1};
  use(writev(-1, &part, 1));  // expect: uninitialized
  if (!FAULT) length = sizeof peer;
  getsockname(ends[0], (struct sockaddr*)&peer, &length);  // expect: uninitialized
}
