// with: declarations/Inputs/definitions.c
// flags: -std=gnu11 -w -Wno-error=implicit-function-declaration
#include "../Inputs/twin.h"

typedef int number;
typedef long unary(long);
struct settings;
struct big;
struct packet {
  int length;
  char bytes[];
};

extern volatile number counter;
extern int table[], grid[][3], spare[0], colour, limit, alias_of_counter, mine __asm__("label");
extern const char name[];
extern void* title;
extern char ratio;
extern struct settings hidden_settings;
extern struct packet packet;
extern __thread int depth;
extern int total_of_nothing __attribute__((weak));
extern double total;  // wrong, but unused

unary widen;
int add(), old_style(int, double), is_small(), sum(int, ...), first(void*);
void negate(unsigned);
void compare(const void*, const void*);
int reset(int);
long last(struct big), (*takes_incomplete)(struct big) = last;
int halve(void);  // wrong, but unused

static inline int never_called(void) { return halve(); }

int main(void) {
  REQUIRE(counter + table[3] + grid[1][2] + colour + limit + alias_of_counter + mine + depth == 12);
  REQUIRE(name[0] == 'n' && title != NULL && packet.bytes[2] == 3 && !&total_of_nothing && sizeof total == 8);
  hidden(&hidden_settings), hidden(spare), hidden(&ratio), hidden(compare);
  REQUIRE(widen(1) + add(1, 2) + old_style(1, 2) + is_small('\1') + sum(2, 1, 1) + first("") + twice(1) == 13);
  negate(1);
  reset(1);
}
