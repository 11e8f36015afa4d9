/* Threads, forks and signals, all at once, while leak searches run back to back. The program has no fault and loses
 * no block, so any finding is false. It aborts if a block changes under it, or if it can see the checker at work. */
#define _GNU_SOURCE
#include <belay/belay.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))
#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { LEAST_MILLISECONDS = 400, LEAST_ROUNDS = 6, CHILD_STATUS = 7, SIGNAL_STACK = 1 << 17 };

struct block {
  size_t size;
  unsigned char bytes[];
};

static atomic_bool resting, stopping; /* the activities end first, and then the threads that they signal */
static atomic_uint handled;
static _Atomic(struct block*) exchange[64]; /* blocks change threads here */
static pthread_key_t owned;
static _Thread_local unsigned dice;

static _Noreturn void fail(const char* condition, int line) {
  fprintf(stderr, "stress.c:%d: expected %s (errno %d)\n", line, condition, errno);
  abort();
}

static unsigned roll(unsigned sides) { return (unsigned)rand_r(&dice) % sides; }

static struct block* refill(struct block* block) {
  size_t size = 1 + roll(roll(512) ? 300 : 3 << 20);
  block = realloc(block, sizeof *block + size);
  REQUIRE(block);
  block->size = size;
  memset(block->bytes, (unsigned char)size, size);
  return block;
}

static void release(void* pointer) {
  struct block* block = pointer;
  if (block) REQUIRE(block->bytes[0] == (unsigned char)block->size && block->bytes[block->size - 1] == block->bytes[0]);
  free(block);
}

/* At times a block's only pointer is in a register, at times on the stack, and at times in a global. */
static void churn(void) {
  struct block* held[16];
  for (size_t i = 0; i < COUNT(held); ++i) held[i] = refill(roll(4) ? NULL : refill(NULL));
  for (size_t i = 0; i < COUNT(held); ++i) release(atomic_exchange(&exchange[roll(COUNT(exchange))], held[i]));
}

static void nap(void) {
  struct timespec time = {.tv_nsec = 1000 * (1 + roll(500))};
  REQUIRE(nanosleep(&time, NULL) == 0); /* none of our signals goes to a thread that naps, so no EINTR either */
}

static void on_signal(int number) {
  char text[32], *volatile escaped = text;
  memset(escaped, number, sizeof text);
  REQUIRE(escaped[sizeof text - 1] == number);
  ++handled;
}

static void install_handler(int number, int flags) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = flags};
  REQUIRE(sigaction(number, &action, NULL) == 0);
}

static void descend(jmp_buf top, int depth, const char* above) {
  char here[24];
  memcpy(here, above, sizeof here);
  if (depth == 0) longjmp(top, 1);
  descend(top, depth - 1, here);
}

static void jump(void) {
  jmp_buf top;
  if (!setjmp(top)) descend(top, (int)roll(20), (char[24]){0});
}

/* Takes signals at any instruction, also inside the allocator, on its own stack and on another. */
static void* signalled_worker(void* seed) {
  dice = *(unsigned*)seed;
  stack_t stack = {.ss_sp = malloc(SIGNAL_STACK), .ss_size = SIGNAL_STACK};
  REQUIRE(sigaltstack(&stack, NULL) == 0);
  while (!stopping) churn(), jump();
  REQUIRE(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
  free(stack.ss_sp);
  return NULL;
}

/* Ends by returning or by pthread_exit, with one block for its joiner and one for a destructor. */
static void* brief_worker(void* seed) {
  dice = *(unsigned*)seed;
  REQUIRE(pthread_setspecific(owned, refill(NULL)) == 0);
  churn();
  if (roll(2)) pthread_exit(refill(NULL));
  return refill(NULL);
}

static void* cancelled_worker(void* block) {
  pthread_cleanup_push(release, block);
  for (;;) pause();
  pthread_cleanup_pop(0);
}

static pthread_t start(void* (*function)(void*), void* argument) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, function, argument) == 0);
  return thread;
}

static void* finish(pthread_t thread) {
  void* result;
  REQUIRE(pthread_join(thread, &result) == 0);
  return result;
}

static void make_threads(void) {
  unsigned seed = roll(RAND_MAX);
  pthread_t brief = start(brief_worker, &seed), cancelled = start(cancelled_worker, refill(NULL));
  nap();
  REQUIRE(pthread_cancel(cancelled) == 0);
  REQUIRE(finish(cancelled) == PTHREAD_CANCELED);
  release(finish(brief));
}

static pid_t fork_child(void) {
  pid_t child = fork();
  if (child != 0) return child;
  churn();
  if (roll(2)) make_threads();
  REQUIRE(belay_check_leaks() == 0);
  if (roll(2)) exit(CHILD_STATUS);
  _exit(CHILD_STATUS);
}

static pid_t exec_child(void) {
  pid_t child = vfork();
  if (child != 0) return child;
  execl("/proc/self/exe", "stress", "child", (char*)NULL);
  _exit(1);
}

static void make_process(void) {
  pid_t child = roll(3) ? fork_child() : exec_child();
  int status;
  REQUIRE(child > 0 && wait(&status) == child);
  if (WIFSIGNALED(status)) fprintf(stderr, "stress.c: a child was ended by signal %d\n", WTERMSIG(status));
  REQUIRE(WIFEXITED(status) && WEXITSTATUS(status) == CHILD_STATUS);
}

static void search(void) { REQUIRE(belay_check_leaks() == 0); }

static pthread_t signalled[2];

static void send_signal(void) {
  REQUIRE(pthread_kill(signalled[roll(COUNT(signalled))], roll(2) ? SIGUSR1 : SIGUSR2) == 0);
}

static struct activity {
  void (*step)(void);
  unsigned seed;
  atomic_uint rounds;
  pthread_t thread;
} activities[] = {{.step = search}, {.step = make_threads}, {.step = make_process}, {.step = send_signal}};

static void* repeat(void* argument) {
  struct activity* activity = argument;
  dice = activity->seed;
  for (; !resting; ++activity->rounds) activity->step(), nap();
  return NULL;
}

static long milliseconds(void) {
  struct timespec now;
  REQUIRE(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int main(int argc, char** argv) {
  REQUIRE(argc == 2);
  if (strcmp(argv[1], "child") == 0) return churn(), CHILD_STATUS;
  dice = (unsigned)atoi(argv[1]);
  REQUIRE(pthread_key_create(&owned, release) == 0);
  install_handler(SIGUSR1, 0);
  install_handler(SIGUSR2, SA_ONSTACK);
  make_threads(); /* glibc prepares for cancellation at the first one, and a fork must not come in the middle */

  unsigned seeds[COUNT(signalled)];
  for (size_t i = 0; i < COUNT(signalled); ++i) {
    seeds[i] = roll(RAND_MAX);
    signalled[i] = start(signalled_worker, &seeds[i]);
  }
  for (size_t i = 0; i < COUNT(activities); ++i) {
    activities[i].seed = roll(RAND_MAX);
    activities[i].thread = start(repeat, &activities[i]);
  }

  /* A slow machine takes longer, and does not do less. */
  for (long end = milliseconds() + LEAST_MILLISECONDS; milliseconds() < end || handled < LEAST_ROUNDS;) nap();
  for (size_t i = 0; i < COUNT(activities); ++i) {
    while (activities[i].rounds < LEAST_ROUNDS) nap();
  }

  resting = 1;
  for (size_t i = 0; i < COUNT(activities); ++i) finish(activities[i].thread);
  stopping = 1;
  for (size_t i = 0; i < COUNT(signalled); ++i) finish(signalled[i]);
  REQUIRE(wait(NULL) == -1 && errno == ECHILD);
  if (getenv("STRESS_LEAK")) refill(NULL), search(); /* for the runner to see that a search can fail */
  return 0;
}
