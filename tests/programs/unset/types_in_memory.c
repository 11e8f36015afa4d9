// runs: apart
// Heap members of each scalar type.
#include "../Inputs/unset.h"

struct all {
  _Bool flag;
  short small;
  float single;
  double real;
  long double extended;
  __int128 wide;
  void* pointer;
  void (*function)(void);
  _Atomic int counter;
  struct __attribute__((packed)) {
    char tag;
    long unaligned;
  } packed;
};

int main(void) {
  struct all* all = FRESH(sizeof *all);
  all->packed.tag = 1;
  if (CHOSEN && all->flag) taken();              // expect: uninitialized
  if (CHOSEN && all->small) taken();             // expect: uninitialized
  if (CHOSEN && all->single > 0) taken();        // expect: uninitialized
  if (CHOSEN && all->real > 0) taken();          // expect: uninitialized
  if (CHOSEN && all->extended > 0) taken();      // expect: uninitialized
  if (CHOSEN && all->wide > 0) taken();          // expect: uninitialized
  if (CHOSEN && all->pointer) taken();           // expect: uninitialized
  if (CHOSEN && all->function) taken();          // expect: uninitialized
  if (CHOSEN && all->counter) taken();           // expect: uninitialized
  if (CHOSEN && all->packed.unaligned) taken();  // expect: uninitialized
  free(all);
}
