// What the C library allocates for itself, or is given to keep, is no leak.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <iconv.h>
#include <locale.h>
#include <pthread.h>
#include <pwd.h>
#include <regex.h>
#include <search.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

static FILE* in_memory;  // unlike a file, it is on no list of the library's
static DIR* folder;
static iconv_t converter;
static regex_t pattern;
static void* tree;
static char* written;
static size_t written_size;

static void* use_thread_buffers(void* unused) {
  use(strerror(12345)[0] + strsignal(99)[0]);
  REQUIRE(!dlopen("no-such-library.so", RTLD_NOW));
  return NULL;
}

static int compare_scanning(const void* left, const void* right) {
  static int calls;
  if (++calls % 500 == 0) SCAN();
  return *(char**)left < *(char**)right ? 1 : -1;
}

static NOINLINE void call_everything(void) {
  putenv(strdup("GIVEN=1"));
  setenv("COPIED", "1", 1);
  setenv("COPIED", "2", 1);
  unsetenv("COPIED");
  setvbuf(stdout, malloc(BUFSIZ), _IOFBF, BUFSIZ);
  printf("%f %ls\n", 1e300, L"wide");
  REQUIRE(getchar() == EOF);
  fputs("never closed", tmpfile());
  fputs("never closed", in_memory = open_memstream(&written, &written_size));

  setlocale(LC_ALL, "C.UTF-8");
  uselocale(newlocale(LC_ALL_MASK, "C.UTF-8", NULL));
  converter = iconv_open("UTF-16", "UTF-8");
  use(localtime(&(time_t){0})->tm_year);
  getpwuid(getuid());
  backtrace((void* [4]){0}, 4);
  dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL);
  dlclose(dlopen("libresolv.so.2", RTLD_NOW));

  readdir(folder = opendir("."));
  REQUIRE(regcomp(&pattern, "(a|b)+c", REG_EXTENDED) == 0 && regexec(&pattern, "abc", 0, NULL, 0) == 0);
  for (int i = 0; i < 10; i++) tsearch(strdup((char[]){'a' + i, 0}), &tree, (int (*)(const void*, const void*))strcmp);
  hcreate(10);
  hsearch((ENTRY){strdup("key"), fresh()}, ENTER);

  pthread_t thread;
  pthread_create(&thread, NULL, use_thread_buffers, NULL);
  pthread_join(thread, NULL);
  use_thread_buffers(NULL);

  // In the middle of a sort, some elements are only in qsort's buffer.
  char* blocks[500];
  for (int i = 0; i < 500; i++) blocks[i] = fresh();
  qsort(blocks, 500, sizeof *blocks, compare_scanning);
  for (int i = 0; i < 500; i++) finish(blocks[i]);
}

int main(void) {
  call_everything();
  SCAN();
  idle();
}
