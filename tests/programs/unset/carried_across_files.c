// runs: apart
// with: Inputs/carriers.c
// The state follows a struct into another file and back, through direct and indirect calls.
#include "../Inputs/carriers.h"
#include "../Inputs/unset.h"

int main(void) {
  struct one_register one MEND(= {0});
  struct two_registers two MEND(= {0});
  struct vector_registers vector MEND(= {0});
  struct in_memory memory MEND(= {0});
  struct two_registers (*volatile indirect)(struct two_registers) = relay_two;
  long copied = 0;
  one.set = two.set = vector.set = memory.set = 1;
  park(one);
  copy_long(&copied, &two.unset);
  REQUIRE(relay_one(one).set && relay_two(two).set && relay_vector(vector).set && relay_memory(memory).set);
  REQUIRE(parked.set && relay_one((struct one_register){1, 2}).unset == 2);

  if (CHOSEN && relay_one(relay_one(one)).unset) taken();  // expect: uninitialized
  if (CHOSEN && relay_two(two).unset) taken();             // expect: uninitialized
  if (CHOSEN && indirect(two).unset) taken();              // expect: uninitialized
  if (CHOSEN && relay_vector(vector).unset > 0) taken();   // expect: uninitialized
  if (CHOSEN && relay_memory(memory).unset) taken();       // expect: uninitialized
  if (CHOSEN && parked.unset) taken();                     // expect: uninitialized
  if (CHOSEN && copied) taken();                           // expect: uninitialized
}
