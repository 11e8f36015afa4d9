// Each byte value arrives alone, through modelled calls and through a bare system call.
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "../Inputs/unset.h"

int main(void) {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  FILE* stream = fdopen(ends[0], "r");
  for (int value = 0; value < 256; value++) {
    unsigned char sent[8], got[8][32];
    memset(sent, value, sizeof sent);
    REQUIRE(write(ends[1], sent, 8) == 8);
    struct iovec parts[] = {{got[3], 1}, {got[4], 1}, {got[5], 1}};
    struct msghdr message;
    message.msg_name = message.msg_control = NULL;
    message.msg_namelen = message.msg_controllen = 0;
    message.msg_iov = parts + 2, message.msg_iovlen = 1;
    REQUIRE(read(ends[0], got[0], 1) == 1 && recv(ends[0], got[1], 1, 0) == 1);
    REQUIRE(syscall(SYS_read, ends[0], got[2], 1) == 1 && readv(ends[0], parts, 2) == 2);
    REQUIRE(recvmsg(ends[0], &message, 0) == 1 && message.msg_flags == 0);
    REQUIRE(recvfrom(ends[0], got[6], 1, 0, NULL, NULL) == 1 && fread(got[7], 1, 1, stream) == 1);
    for (int i = 0; i < 8; i++) REQUIRE(got[i][0] == value);
  }

  // The usual way to pass a descriptor leaves the padding of the control message unset.
  union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
  } out, in;
  char byte = 1;
  struct iovec part = {&byte, 1};
  struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &out, .msg_controllen = sizeof out};
  out.header.cmsg_level = SOL_SOCKET, out.header.cmsg_type = SCM_RIGHTS, out.header.cmsg_len = CMSG_LEN(sizeof(int));
  memcpy(CMSG_DATA(&out.header), &ends[1], sizeof(int));
  REQUIRE(sendmsg(ends[1], &message, 0) == 1);
  message.msg_control = &in;
  REQUIRE(recvmsg(ends[0], &message, 0) == 1 && CMSG_FIRSTHDR(&message)->cmsg_type == SCM_RIGHTS);
  int passed;
  memcpy(&passed, CMSG_DATA(&in.header), sizeof passed);
  close(passed), close(ends[1]), fclose(stream);
}
