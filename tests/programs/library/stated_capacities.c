// flags: -D_GNU_SOURCE -pthread
// A stated capacity must fit the buffer, however short today's data is; and so must each struct.
#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "../Inputs/twin.h"

struct record {
  char date[8];
  char rest[64];
};

int main(void) {
  char* text = malloc(200);
  struct record record;
  struct tm when = {0};
  struct in_addr address = {0};
  struct pollfd waits[1] = {{.fd = -1}};
  struct iovec part = {text, 0};
  int ends[2], type;
  socklen_t length = PICK(8, 4);
  struct stat* status = malloc(PICK(sizeof status + 132, sizeof *status));
  pthread_mutex_t* lock = calloc(1, PICK(36, sizeof *lock));
  char* list[] = {"none", PICK("more", NULL)};
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  use(getcwd(text, PICK(201, 200)) != NULL);                   // expect: out-of-bounds
  use(gethostname(text, PICK(256, 200)));                      // expect: out-of-bounds
  use(readlink("/none", text + 100, PICK(200, 100)));          // expect: out-of-bounds
  strftime(record.date, PICK(sizeof record, 8), "%Y", &when);  // expect: out-of-bounds
  inet_ntop(AF_INET, &address, text + 190, PICK(16, 10));      // expect: out-of-bounds
  poll(waits, PICK(2, 1), 0);                                  // expect: out-of-bounds
  getsockopt(ends[0], SOL_SOCKET, SO_TYPE, &type, &length);    // expect: out-of-bounds
  stat("/", status);                                           // expect: out-of-bounds
  pthread_mutex_trylock(lock);                                 // expect: out-of-bounds
  use(writev(-1, &part, PICK(2, 1)));                          // expect: out-of-bounds
  execv("/none", list);                                        // expect: out-of-bounds
  free(lock);
  free(status);
  free(text);
}
