// A program that handles its own faults, as a collector's write barrier does, gets them all.
#include <signal.h>
#include <sys/mman.h>

#include "../Inputs/twin.h"

static char* page;
static volatile int faults;

static void unprotect(int number, siginfo_t* information, void* context) {
  REQUIRE(information->si_addr == page + 5);
  mprotect(page, 4096, PROT_READ | PROT_WRITE);
  faults++;
}

int main(void) {
  page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO}, NULL);
  *(volatile char*)(page + 5) = 1;
  REQUIRE(faults == 1 && page[5] == 1);
}
