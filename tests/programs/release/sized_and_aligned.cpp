// A delete that states another size or alignment than its new.
#include <new>

#include "../Inputs/twin.h"

int main() {
  constexpr std::align_val_t wide{64}, stated{PICK(128, 64)};
  operator delete(operator new(24), 24 + FAULT);                          // expect: alloc-mismatch
  operator delete[](operator new[](24), 24 - FAULT);                      // expect: alloc-mismatch
  operator delete(operator new(64, wide), stated);                        // expect: alloc-mismatch
  operator delete[](operator new[](64, wide), 64, stated);                // expect: alloc-mismatch
  operator delete(operator new(64, wide), 64 + FAULT, wide);              // expect: alloc-mismatch
  operator delete(PICK(operator new(64, wide), operator new(64)));        // expect: alloc-mismatch
  operator delete(PICK(operator new(64), operator new(64, wide)), wide);  // expect: alloc-mismatch
}
