// runs: apart
// A virtual call and a smart pointer with no object behind them.
#include <memory>

#include "../Inputs/twin.h"

struct Account {
  long balance = 0;
  virtual long limit() const { return 1; }
};

int main() {
  Account real;
  auto* account = static_cast<Account*>(hidden(PICK(nullptr, &real)));
  std::unique_ptr<Account> owner(PICK(nullptr, new Account));
  if (CHOSEN) use(account->limit());  // expect: null-dereference
  if (CHOSEN) use(owner->balance);    // expect: null-dereference
}
