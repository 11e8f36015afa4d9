// flags: -pthread
// Interpreters and collectors rely on locals lying within the thread's stack.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdint.h>

__attribute__((noinline)) static int within(uintptr_t low, size_t size) {
  char probe[32] = {0};
  char* volatile where = probe;
  return (uintptr_t)where - low < size;
}

int main(void) {
  pthread_attr_t attributes;
  void* low;
  size_t size;
  if (pthread_getattr_np(pthread_self(), &attributes)) return 1;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return within((uintptr_t)low, size) ? 0 : 2;
}
