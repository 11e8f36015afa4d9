// The operand of __builtin_constant_p is never evaluated.
#include "../Inputs/twin.h"

NOINLINE int probe(const char* text, const int* number) {
  return __builtin_constant_p(text[100]) + __builtin_constant_p(*number);
}

int main(void) { return probe(hidden("hi"), hidden(NULL)); }
