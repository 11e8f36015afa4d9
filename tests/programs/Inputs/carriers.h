// Structs of each class of the calling convention, and functions of another file that move them.
#pragma once

struct one_register {
  int set, unset;
};
struct two_registers {
  long set, unset;
};
struct vector_registers {
  double set, unset;
};
struct in_memory {
  long set, more[6], unset;
};

extern struct one_register parked;

struct one_register relay_one(struct one_register value);
struct two_registers relay_two(struct two_registers value);
struct vector_registers relay_vector(struct vector_registers value);
struct in_memory relay_memory(struct in_memory value);
void park(struct one_register value);
void copy_long(long* to, const long* from);
