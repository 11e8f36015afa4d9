// flags: --belay-checks=strict -pthread
// A failure counts when nothing looks at the result, unless a cast says that this is meant.
#include <pthread.h>
#include <unistd.h>

#include "../Inputs/twin.h"

int main(void) {
  pthread_attr_t attributes;
  FILE* stream = fopen("/dev/null", PICK("r", "w"));
  pthread_attr_init(&attributes);
  chdir(PICK("/none", "/"));                                         // expect: failed-call
  pthread_attr_setstacksize(&attributes, PICK(1, 1 << 20));          // expect: failed-call
  fwrite("abc", 1, 3, stream);                                       // expect: failed-call
  close(PICK(-1, dup(2)));                                           // expect: failed-call
  fwrite("abc", 0, 3, stream);
  (void)unlink("/none");
  if (unlink("/none") != 0) use(0);
  getenv("NONE");
  fclose(stream);
}
