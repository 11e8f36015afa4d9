// On a large heap, scans take under a tenth of the run, and a loss is still reported while the program idles.
// RUN: belay-cc -O2 %s -o %t && %exits SIGKILL %t %t.log 2>%t.log
// RUN: FileCheck %s %no_other_finding <%t.log
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

struct node {
  struct node* next;
  char* text;
};

static struct node *list, *volatile cursor;

static double seconds(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static long size_of(const char* path) {
  struct stat file;
  REQUIRE(stat(path, &file) == 0);
  return file.st_size;
}

int main(int argc, char** argv) {
  const double started = seconds(CLOCK_MONOTONIC);
  for (int i = 0; i < 2000000; i++) {
    struct node* node = malloc(sizeof *node);
    *node = (struct node){list, fresh()};
    list = node;
  }

  // Each step drops a pointer, which could be a loss, and costs next to nothing itself.
  const double before = seconds(CLOCK_PROCESS_CPUTIME_ID);
  cursor = list;
  for (int i = 0; i < 250; i++) cursor = cursor->next, usleep(20 * 1000);
  const double one_scan_to_spare = 0.5;
  REQUIRE(seconds(CLOCK_PROCESS_CPUTIME_ID) - before < (seconds(CLOCK_MONOTONIC) - started) / 10 + one_scan_to_spare);

  // CHECK: large_heap.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  list->text = NULL;
  for (int i = 0; i < 30 && size_of(argv[1]) == 0; i++) sleep(1);
  idle();
  raise(SIGKILL);
}
