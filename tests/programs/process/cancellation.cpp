// flags: -pthread
// A cancelled thread runs its destructors and handlers, and leaves no bounds on the stack that the next one gets.
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <string>
#include <vector>

#include "../Inputs/twin.h"

static std::atomic<int> ready, cleaned;

struct Guard {
  ~Guard() { ++cleaned; }
};

static void* wait(void* spins) {
  const Guard guard;
  const std::vector<std::string> texts(3, std::string(50, 'x'));
  char small[24];
  pthread_cleanup_push(free, hidden(malloc(10)));
  hidden(small);
  ++ready;
  for (;;) spins != nullptr ? pthread_testcancel() : static_cast<void>(pause());
  pthread_cleanup_pop(1);
}

static void* fill(void*) {
  char large[8192];
  for (char& byte : large) *static_cast<char*>(hidden(&byte)) = 0;
  use(large[opaque(8191 + FAULT)]);  // expect: out-of-bounds
  return nullptr;
}

int main() {
  for (int round = 0; round < 20; ++round) {
    pthread_t thread;
    void* result = nullptr;
    pthread_create(&thread, nullptr, wait, round % 2 == 0 ? &ready : nullptr);
    while (ready == round) usleep(100);
    REQUIRE(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
    REQUIRE(result == PTHREAD_CANCELED && cleaned == round + 1);
    pthread_create(&thread, nullptr, fill, nullptr);
    pthread_join(thread, nullptr);
  }
}
