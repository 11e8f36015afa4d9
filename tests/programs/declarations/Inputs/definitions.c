// What the tests of declarations refer to.
#include <stdarg.h>
#include <stdatomic.h>

struct settings {
  int width, height, depth;
};
struct packet {
  int length;
  char bytes[];
};
struct big {
  long words[4];
};
struct pair {
  double weight;
  long count;
};
enum colour { RED, GREEN };

int counter = 1, table[4] = {1, 2, 3, 4}, grid[2][3], spare[4];
long total = 2;
float ratio = 1;
char name[8] = "name", *title = "title";
const unsigned limit = 3;
struct settings settings, hidden_settings;
struct packet packet = {3, {1, 2, 3}};
enum colour colour = GREEN;
_Thread_local int depth = 1, level = 2;
atomic_int ready = 1;
int labelled __asm__("label") = 1;
long other_name __asm__("other_label") = 1;
extern int alias_of_counter __attribute__((alias("counter")));

int add(int a, int b) { return a + b; }
int negate(int a) { return -a; }
int twice(int a) { return 2 * a; }
long widen(long a) { return a; }
double halve(double a) { return a / 2; }
double third(int a) { return a / 3.0; }
void reset(int a) { counter = a; }
int first(const char* text) { return text != 0; }
int length(struct packet* p) { return p->length; }
int compare(const void* a, const void* b) { return a != b; }
long last(struct big b) { return b.words[3]; }
struct big make_big(long a) { return (struct big){{a, a, a, a}}; }
struct pair make_pair(long a) { return (struct pair){1, a}; }
int is_small(char c) { return c < 10; }

int sum(int count, ...) {
  va_list rest;
  va_start(rest, count);
  int result = 0;
  while (count-- > 0) result += va_arg(rest, int);
  va_end(rest);
  return result;
}

// clang-format off
int old_style(c, f) char c; float f; { return c + (int)f; }
