// runs: apart
// After a call of the read and receive families, exactly the bytes that arrived are set.
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "../Inputs/unset.h"

enum { READ, PREAD, READV, RECV, RECVFROM, RECVMSG, FREAD, FGETS, FAILED, AT_END };

static char* block;

/// Has five bytes arrive where there is room for 32, and gives their address.
static char* input(int call) {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && write(ends[1], "hello", 5) == 5);
  FILE* stream = tmpfile();
  const int file = fileno(stream);
  REQUIRE(pwrite(file, "abc\nd", 5, 0) == 5);
  free(block);
  block = FRESH(64);
  char* to = block + 19;
  struct iovec parts[] = {{to, 2}, {to + 2, 30}};
  struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
  switch (call) {
    case READ: REQUIRE(read(file, to, 32) == 5); break;
    case PREAD: REQUIRE(pread(file, to, 32, 0) == 5); break;
    case READV: REQUIRE(readv(file, parts, 2) == 5); break;
    case RECV: REQUIRE(recv(ends[0], to, 32, 0) == 5); break;
    case RECVFROM: REQUIRE(recvfrom(ends[0], to, 32, 0, NULL, NULL) == 5); break;
    case RECVMSG: REQUIRE(recvmsg(ends[0], &message, 0) == 5); break;
    case FREAD: REQUIRE(fread(to, 1, 32, stream) == 5); break;
    case FGETS: REQUIRE(fgets(to, 32, stream) == to); break;
    case FAILED: REQUIRE(recv(ends[1], to, 32, MSG_DONTWAIT) == -1); break;
    case AT_END: REQUIRE(pread(file, to, 32, 5) == 0); break;
  }
  if (call < FAILED) test_each(to, 5);
  fclose(stream), close(ends[0]), close(ends[1]);
  return to;
}

int main(void) {
  if (CHOSEN && input(READ)[5]) taken();      // expect: uninitialized
  if (CHOSEN && input(READ)[-1]) taken();     // expect: uninitialized
  if (CHOSEN && input(PREAD)[5]) taken();     // expect: uninitialized
  if (CHOSEN && input(READV)[5]) taken();     // expect: uninitialized
  if (CHOSEN && input(READV)[-1]) taken();    // expect: uninitialized
  if (CHOSEN && input(RECV)[5]) taken();      // expect: uninitialized
  if (CHOSEN && input(RECVFROM)[5]) taken();  // expect: uninitialized
  if (CHOSEN && input(RECVMSG)[5]) taken();   // expect: uninitialized
  if (CHOSEN && input(FREAD)[5]) taken();     // expect: uninitialized
  if (CHOSEN && input(FGETS)[5]) taken();     // expect: uninitialized
  if (CHOSEN && input(FAILED)[0]) taken();    // expect: uninitialized
  if (CHOSEN && input(AT_END)[0]) taken();    // expect: uninitialized
  free(block);
}
