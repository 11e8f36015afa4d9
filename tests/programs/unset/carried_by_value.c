// runs: apart
// A struct carries the state of each member into a call and out of it, in registers and in memory.
#include "../Inputs/carriers.h"
#include "../Inputs/unset.h"

struct three_bytes {
  char set, unset, also_set;
};
struct mixed {
  float set, unset;
  int also_set;
};

NOINLINE static void take_one(struct one_register value) {
  REQUIRE(value.set == 1);
  if (CHOSEN && value.unset) taken();  // expect: uninitialized
}

NOINLINE static void take_three(int before, struct three_bytes value) {
  REQUIRE(value.set == 1 && value.also_set == 1);
  if (CHOSEN && value.unset) taken();  // expect: uninitialized
}

NOINLINE static void take_mixed(struct mixed value) {
  REQUIRE(value.set == 1 && value.also_set == 1);
  if (CHOSEN && value.unset > 0) taken();  // expect: uninitialized
}

NOINLINE static void take_spilled(long a, long b, long c, long d, long e, struct two_registers value) {
  REQUIRE(value.set == 1);
  if (CHOSEN && value.unset) taken();  // expect: uninitialized
}

NOINLINE static void take_memory(struct in_memory value) {
  REQUIRE(value.set == 1);
  if (CHOSEN && value.unset) taken();  // expect: uninitialized
}

#define MAKER(type)                               \
  NOINLINE static struct type make_##type(void) { \
    struct type made MEND(= {0});                 \
    made.set = 1;                                 \
    return made;                                  \
  }
MAKER(one_register)
MAKER(two_registers)
MAKER(vector_registers)
MAKER(in_memory)

int main(void) {
  struct three_bytes three MEND(= {0});
  struct mixed mixed MEND(= {0});
  three.set = three.also_set = mixed.set = mixed.also_set = 1;
  take_one(make_one_register());
  take_three(0, three);
  take_mixed(mixed);
  take_spilled(1, 2, 3, 4, 5, make_two_registers());
  take_memory(make_in_memory());

  if (CHOSEN && make_one_register().unset) taken();          // expect: uninitialized
  if (CHOSEN && make_two_registers().unset) taken();         // expect: uninitialized
  if (CHOSEN && make_vector_registers().unset > 0) taken();  // expect: uninitialized
  if (CHOSEN && make_in_memory().unset) taken();             // expect: uninitialized
}
