#include "carriers.h"

struct one_register parked;

struct one_register relay_one(struct one_register value) { return value; }
struct two_registers relay_two(struct two_registers value) { return value; }
struct vector_registers relay_vector(struct vector_registers value) { return value; }
struct in_memory relay_memory(struct in_memory value) { return value; }
void park(struct one_register value) { parked = value; }
void copy_long(long* to, const long* from) { *to = *from; }
