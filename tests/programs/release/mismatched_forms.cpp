// Each allocator with each release that is not its own.
#include <cstring>
#include <memory>
#include <new>

#include "../Inputs/twin.h"

int main() {
  delete PICK(static_cast<char*>(malloc(1)), new char);  // expect: alloc-mismatch
  delete[] PICK(strdup("text"), new char[5]);            // expect: alloc-mismatch
  free(PICK(new int, malloc(4)));                        // expect: alloc-mismatch
  free(PICK(new int[3], malloc(12)));                    // expect: alloc-mismatch
  free(PICK(new (std::nothrow) int, malloc(4)));         // expect: alloc-mismatch
  free(realloc(PICK(new int[3], malloc(12)), 24));       // expect: alloc-mismatch
  delete[] PICK(new int, new int[1]);                    // expect: alloc-mismatch
  delete PICK(new int[1], new int);                      // expect: alloc-mismatch
  std::unique_ptr<PICK(int, int[])> owner(new int[3]);
  owner.reset();  // expect: alloc-mismatch
}
