// flags: -pthread
// Threads trade blocks through atomic slots, and each grows and frees what another allocated.
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "../Inputs/twin.h"

enum { THREADS = 4, SLOTS = 64 };

struct message {
  size_t size;
  unsigned char bytes[];
};

static struct message* _Atomic slots[SLOTS];

static void* trade(void* first) {
  unsigned seed = (uintptr_t)first;
  for (int i = 0; i < 100000; i++) {
    const size_t size = 1 + rand_r(&seed) % (i % 1000 ? 500 : 300000);
    struct message* message = malloc(sizeof *message + size);
    message->size = size;
    memset(message->bytes, size, size);
    message = atomic_exchange(&slots[rand_r(&seed) % SLOTS], message);
    if (!message) continue;
    if (i % 8 == 0) message = realloc(message, sizeof *message + 2 * message->size);
    REQUIRE(message->bytes[0] == message->size % 256 && message->bytes[message->size - 1] == message->size % 256);
    free(message);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  for (long i = 0; i < THREADS; i++) REQUIRE(pthread_create(&threads[i], NULL, trade, (void*)i) == 0);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < SLOTS; i++) free(slots[i]);
}
