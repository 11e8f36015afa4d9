// flags: -pthread
// Thread-locals, keys, and the argument or result of a thread that is not running hold blocks.
#include <pthread.h>

#include <future>
#include <memory>
#include <string>
#include <thread>

#include "../Inputs/leaks.h"

static thread_local char* per_thread;
static thread_local std::string with_a_destructor;
static pthread_key_t keys[40];  // the C library keeps the later ones in a block of its own
static pthread_barrier_t barrier;

static void fill() {
  per_thread = fresh();
  with_a_destructor.assign(100, 'a');
  for (pthread_key_t key : keys) pthread_setspecific(key, fresh());
}

static void scan_and_finish(void* block) {
  SCAN();
  finish(block);
}

static void* pass_on(void* block) { return block; }

static void* exit_with_a_block(void*) { pthread_exit(fresh()); }

int main() {
  for (pthread_key_t& key : keys) pthread_key_create(&key, &key == keys ? scan_and_finish : finish);
  pthread_barrier_init(&barrier, nullptr, 2);
  fill();
  std::thread worker([] {
    fill();
    pthread_barrier_wait(&barrier);
    SCAN();
    pthread_barrier_wait(&barrier);
    finish(per_thread);
  });
  pthread_barrier_wait(&barrier);
  SCAN();
  idle();
  pthread_barrier_wait(&barrier);
  worker.join();
  SCAN();

  pthread_t threads[20];
  for (int i = 0; i < 20; i++) {
    pthread_create(&threads[i], nullptr, i ? pass_on : exit_with_a_block, i ? fresh() : nullptr);
    SCAN();
  }
  auto future = std::async(std::launch::async, [owned = std::make_unique<int>(1)] { return fresh(); });
  idle();
  SCAN();
  for (pthread_t thread : threads) {
    void* result;
    pthread_join(thread, &result);
    finish(result);
  }
  finish(future.get());
}
