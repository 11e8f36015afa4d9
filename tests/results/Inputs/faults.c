// Each letter of the argument is a step.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void overrun(int index) {
  volatile char* block = malloc(8);
  block[index] = 1;
  free((void*)block);
}

__attribute__((noinline)) void from_parser(void) { overrun(8); }
__attribute__((noinline)) void from_printer(void) { overrun(8); }

__attribute__((noinline)) void free_twice(void) {
  void* volatile block = malloc(8);
  free(block);
  free(block);
}

__attribute__((noinline)) void lose(void) {
  void* volatile lost = malloc(24);
  lost = NULL;
}

int main(int argc, char** argv) {
  for (const char* step = argc > 1 ? argv[1] : ""; *step; ++step) {
    if (*step == 'p') from_parser();
    if (*step == 'q') from_printer();
    if (*step == 'd') free_twice();
    if (*step == 'l') lose();
    if (*step == 'K') raise(SIGKILL);
    if (*step == 'C' && chdir("/") != 0) return 1;
    if (*step == 'X') for (int file = 0; file < 1024; ++file) close(file);
    if (*step == 'F' && fork() != 0) wait(NULL);
  }
  return 0;
}
