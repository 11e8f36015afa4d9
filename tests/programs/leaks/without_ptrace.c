// flags: -pthread
// status: 23
// Scans need none of the calls that a container refuses.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "../Inputs/leaks.h"

static atomic_int stage;

static void refuse(int call) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps}) == 0);
}

static void* spin(void* unused) {
  char* block = fresh();
  for (stage = 1; stage == 1;) continue;
  finish(block);
  return NULL;
}

int main(void) {
  refuse(SYS_ptrace);
  refuse(SYS_process_vm_readv);
  pthread_t thread;
  pthread_create(&thread, NULL, spin, NULL);
  while (!stage) continue;
  char* block = fresh();
  MEND(free(block));
  block = NULL;  // expect: leak
  REQUIRE_LOST(1);
  stage = 2;
  pthread_join(thread, NULL);
}
