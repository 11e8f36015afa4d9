// runs: apart
// One unset byte among those that leave the process, through each call of the write and send families.
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "../Inputs/unset.h"

int main(void) {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
  FILE* stream = tmpfile();
  const int file = fileno(stream);
  char *reply = FRESH(64), local[16] MEND(= {0});
  memset(reply, 'r', 40);
  memset(reply + 41, 0, 23);
  memset(local, 'l', 15);
  struct iovec parts[] = {{"head", 4}, {reply, 64}};
  const struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
  REQUIRE(write(file, reply, 40) == 40 && write(file, reply + 41, 23) == 23 && write(file, reply + 40, 0) == 0);

  if (CHOSEN) write(file, reply, 64);                  // expect: uninitialized
  if (CHOSEN) write(file, reply + 40, 1);              // expect: uninitialized
  if (CHOSEN) write(file, local, sizeof local);        // expect: uninitialized
  if (CHOSEN) pwrite(file, reply, 41, 0);              // expect: uninitialized
  if (CHOSEN) writev(file, parts, 2);                  // expect: uninitialized
  if (CHOSEN) pwritev(file, parts, 2, 0);              // expect: uninitialized
  if (CHOSEN) send(ends[0], reply, 64, 0);             // expect: uninitialized
  if (CHOSEN) sendto(ends[0], reply, 64, 0, NULL, 0);  // expect: uninitialized
  if (CHOSEN) sendmsg(ends[0], &message, 0);           // expect: uninitialized
  if (CHOSEN) fwrite(reply, 8, 8, stream);             // expect: uninitialized
  if (CHOSEN) fputs(reply, stream);                    // expect: uninitialized
  if (CHOSEN) puts(reply);                             // expect: uninitialized
  free(reply), fclose(stream), close(ends[0]), close(ends[1]);
}
