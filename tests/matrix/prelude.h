// What both files of a generated program start with, in C or C++. The first of them defines MATRIX_MAIN.
#pragma once

#include <alloca.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define NEW(type, count) ((type*)calloc(count, sizeof(type)))

struct small {
  long tag;
  char* p;
};

struct large {
  long tag;
  char* p;
  long more[4];
};

union either {
  long number;
  char* p;
};

extern volatile char sink;
extern char spare;                // a block that no case overruns
extern long jump;                 // from a case's block into its neighbour
extern char* kept;                // a local's address, on its way out of the scope
extern char* volatile successor;  // the last block of a churn
extern void (*const entries[])(void);

long opaque(long number);
/// Makes the optimiser keep an object in memory and forget what it holds.
void escape(void* object);
long churn_rounds(long size);
void in_a_thread(void* (*work)(void*));

#ifdef MATRIX_MAIN

#ifdef __cplusplus
#include <vector>

NOINLINE static void grow(std::vector<char*>& row) {
  for (int i = 0; i < 100; i++) row.push_back(&spare);
}
#endif

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) entries[atoi(argv[i])]();
  return 0;
}

#else

volatile char sink;
char spare;
long jump;
char* kept;
char* volatile successor;

long opaque(long number) { return number; }

void escape(void* object) { (void)object; }

long churn_rounds(long size) {
  const long rounds = (64L << 20) / size;
  return rounds < 100000 ? rounds : 100000;
}

void in_a_thread(void* (*work)(void*)) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, work, NULL) != 0 || pthread_join(thread, NULL) != 0) abort();
}

#endif
