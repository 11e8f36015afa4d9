// Pages that the program has made unreadable still hold blocks, and a scan leaves them as it found them.
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

enum { PAGE = 4096 };

static _Alignas(PAGE) char* global_page[PAGE / sizeof(char*)];
static char** pages[3];

static void on_fault(int signal) { REQUIRE(!"a scan reached the program's own handler"); }

static void protect(int protection) {
  for (int i = 0; i < 3; i++) REQUIRE(mprotect(pages[i], PAGE, protection) == 0);
}

int main(void) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  signal(SIGSEGV, on_fault);
  pages[0] = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pages[1] = memset(aligned_alloc(PAGE, 2 * PAGE), 0, 2 * PAGE);
  pages[2] = global_page;
  for (int i = 0; i < 3; i++) pages[i][1] = fresh(), pages[i][2] = fresh();

  protect(PROT_READ);
  SCAN();
  protect(PROT_NONE);
  SCAN();
  idle();
  for (int i = 0; i < 3; i++) REQUIRE(write(ends[1], pages[i], 1) == -1 && errno == EFAULT);

  protect(PROT_READ | PROT_WRITE);
  for (int i = 0; i < 3; i++) finish(pages[i][1]);
  protect(PROT_NONE);
}
