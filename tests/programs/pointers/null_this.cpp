// A method is called on null, which the compiler may assume that `this` never is.
#include "../Inputs/twin.h"

struct Account {
  long id = 0, balance = 0;
  long read() const {
    return balance;  // expect: null-dereference
  }
};

int main() {
  Account real, *account = PICK(nullptr, &real);
  use(account->read());
}
