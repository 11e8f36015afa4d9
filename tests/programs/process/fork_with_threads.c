// flags: -pthread
// Forking while another thread allocates; glibc keeps malloc usable in the child.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int stop;

static void* churn(void* unused) {
  while (!stop) {
    void* volatile p = malloc(5000);
    free(p);
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  int failures = 0;
  if (pthread_create(&thread, NULL, churn, NULL)) return 1;
  for (int i = 0; i < 10; i++) {
    pid_t child = fork();
    if (child == 0) {
      alarm(2);  // turns a deadlock into a failure
      void* volatile p = malloc(5000);
      free(p);
      _exit(0);
    }
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) failures++;
  }
  stop = 1;
  pthread_join(thread, NULL);
  return failures != 0;
}
