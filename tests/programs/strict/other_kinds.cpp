// flags: --belay-checks=strict
// The strict checks change nothing in what the others find.
#include <cstdlib>
#include <cstring>

struct Task {
  virtual int run() { return 0; }
  virtual ~Task() = default;
};

static volatile int sink;
static char* fresh() { return strdup("text"); }
[[gnu::noinline]] static Task* make() { return new Task; }

static void consume(char* message) {
  sink = message[0];
#ifdef MENDED
  std::free(message);
#endif
}  // expect: leak

int main() {
  consume(fresh());
  int unset;
#ifdef MENDED
  unset = 1;
  delete make();
#else
  sink = make()->run();  // expect: leak
#endif
  const short narrow = unset;
  if (narrow + 1 > 5) sink = 1;  // expect: uninitialized
}
