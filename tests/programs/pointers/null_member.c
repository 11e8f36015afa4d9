// A failed look-up is used.
#include <stddef.h>

#include "../Inputs/twin.h"

struct user {
  long id;
  int age;
};

static struct user* find(int id) {
  static struct user only;
  return id == 1 ? &only : NULL;
}

int main(void) {
  volatile int id = PICK(2, 1);
  find(id)->age = 30;  // expect: null-dereference
  return 0;
}
