// runs: apart
// Pointers to memory that does not exist, or does not allow the operation.
#include <string.h>
#include <sys/mman.h>

#include "../Inputs/twin.h"

static int real;
static void nothing(void) {}

static void* page(int protection) { return mmap(NULL, 4096, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

#define DATA(address) ((int*)hidden(PICK((void*)(address), &real)))
#define CODE(address) ((void (*)(void))hidden(PICK((void*)(address), (void*)nothing)))

int main(void) {
  if (CHOSEN) *DATA(0x4141414140) = 1;                   // expect: wild-pointer
  if (CHOSEN) use(*DATA(0xdeadbeefdeadbee0));            // expect: wild-pointer
  if (CHOSEN) use(*DATA(0xffff800000001000));            // expect: wild-pointer
  if (CHOSEN) use(*DATA(page(PROT_NONE)));               // expect: wild-pointer
  if (CHOSEN) *DATA(page(PROT_READ)) = 1;                // expect: wild-pointer
  if (CHOSEN) *DATA("a literal") = 1;                    // expect: wild-pointer
  if (CHOSEN) memset(DATA(0x4141414140), 0, opaque(4));  // expect: wild-pointer
  if (CHOSEN) use(strlen((char*)DATA(0x4141414140)));    // expect: wild-pointer
  if (CHOSEN) CODE(0x4141414140)();                      // expect: wild-pointer
  if (CHOSEN) CODE(0xdeadbeefdeadbee0)();                // expect: wild-pointer
  if (CHOSEN) CODE (&real)();                            // expect: wild-pointer
}
