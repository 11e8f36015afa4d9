// Pointers that are inside, outside, tagged or unaligned still hold their blocks when the program ends.
#include "../Inputs/leaks.h"

char *inside, *end;
double* from_one;
uintptr_t low_tag, high_tag;
struct __attribute__((packed)) {
  char kind;
  char* text;
} record;

int main(void) {
  inside = fresh() + 7;
  end = fresh() + 32;
  from_one = (double*)calloc(8, sizeof(double)) - 1;
  low_tag = (uintptr_t)fresh() | 1;
  high_tag = (uintptr_t)fresh() | 0x7ffc000000000000;
  record.text = fresh();
}
