// Assembly sets its register outputs, its memory outputs and what it reaches through a pointer.
#include "../Inputs/unset.h"

int main(void) {
  unsigned leaf, b, c, d;
  __asm__ volatile("cpuid" : "=a"(leaf), "=b"(b), "=c"(c), "=d"(d) : "0"(0), "2"(0));
  use(leaf), use(b), use(c), use(d);

  for (int value = 0; value < 256; value++) {
    unsigned char in_register, in_memory, by_address, *block = malloc(40), *cursor = block;
    _Bool is_zero;
    size_t left = 40;
    __asm__("movb %b1, %0" : "=q"(in_register) : "q"(value));
    __asm__("movb %b1, %0" : "=m"(in_memory) : "q"(value));
    __asm__ volatile("movb %b1, (%0)" : : "r"(&by_address), "q"(value) : "memory");
    __asm__("test %1, %1" : "=@ccz"(is_zero) : "r"(value));
    __asm__ volatile("rep stosb" : "+D"(cursor), "+c"(left) : "a"(value) : "memory");
    REQUIRE(in_register == value && in_memory == value && by_address == value && is_zero == !value);
    test_each(block, 40);
    free(block);
  }
}
