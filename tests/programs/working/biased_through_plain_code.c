// flags: -pthread
// plain: Inputs/plain_calls.c
// A biased pointer whose value lies in another block is moved by code that keeps no records.
#include <pthread.h>
#include <unistd.h>

#include "../Inputs/twin.h"

char* pass_back(char* pointer);
void copy_pointer(char** to, char** from);
int call_with(int (*callback)(char*), char* pointer);

static long bias;

static int first_byte(char* biased) { return biased[-bias]; }
static void* in_thread(void* biased) { return first_byte(biased) == 7 ? biased : NULL; }

int main(void) {
  char *data = calloc(64, 1), *other = calloc(64, 1), *copy;
  data[0] = 7;
  bias = gap(data, other) + 8;
  char* biased = data + bias;
  REQUIRE(first_byte(pass_back(biased)) == 7);
  REQUIRE(call_with(first_byte, biased) == 8);
  copy_pointer(&copy, &biased);
  REQUIRE(first_byte(copy) == 7);

  pthread_t thread;
  void* result;
  REQUIRE(pthread_create(&thread, NULL, in_thread, biased) == 0 && pthread_join(thread, &result) == 0);
  REQUIRE(result && first_byte(result) == 7);

  int ends[2];
  REQUIRE(pipe(ends) == 0 && write(ends[1], &biased, sizeof biased) > 0 && read(ends[0], &result, sizeof result) > 0);
  REQUIRE(first_byte(result) == 7);
  REQUIRE(pass_back(other + 8)[0] == 0);
  free(data);
  free(other);
}
