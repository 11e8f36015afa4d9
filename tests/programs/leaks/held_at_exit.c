// exit is called from deep calls whose locals own blocks. The optimiser would drop those locals, and these statics.
#include "../Inputs/leaks.h"

static char *never_read, *never_read_array[4];
static _Thread_local char* never_read_per_thread;
static struct {
  int count;
  char* name;
} never_read_struct;

static void descend(int depth, char* parameter) {
  char* local = fresh();
  char* array[2] = {NULL, fresh()};
  struct {
    long number;
    char* block;
  } record = {1, strdup("record")};
  if (depth == 0) {
    SCAN();
    idle();
    exit(0);
  }
  descend(depth - 1, fresh());
  abort();
}

int main(int argc, char** argv) {
  static char* never_read_inside;
  never_read = strdup("static");
  never_read_inside = fresh();
  never_read_array[opaque(2)] = fresh();
  never_read_per_thread = fresh();
  never_read_struct.name = fresh();
  argv[0] = strdup("renamed");
  char* local = strdup("local");
  puts(local);
  descend(opaque(20), fresh());
}
