// runs: apart
// status: 23
// An object is made, or given up by its owner, and nothing takes it.
#include <memory>
#include <new>
#include <string>
#include <utility>

#include "../Inputs/leaks.h"

struct Widget {
  Widget() : title(40, 'a') {}
  Widget* clone() const { return new Widget(*this); }
  std::string title;
};

int main() {
  auto owner = std::make_unique<Widget>();
  Widget original, *raw = new Widget;
  const auto make = [] { return new long(1); };
  if (CHOSEN) PICK(, delete) new int;                      // expect: leak
  if (CHOSEN) PICK(, delete) new Widget;                   // expect: leak
  if (CHOSEN) PICK(, delete[]) new Widget[3];              // expect: leak
  if (CHOSEN) PICK(, delete) new (std::nothrow) Widget;    // expect: leak
  if (CHOSEN) PICK(, delete[]) new (std::nothrow) Widget[2];  // expect: leak
  if (CHOSEN) PICK(, delete) original.clone();             // expect: leak
  if (CHOSEN) PICK(, delete) make();                       // expect: leak
  if (CHOSEN) PICK(, delete) owner.release();              // expect: leak
  if (CHOSEN) PICK(, delete) std::exchange(raw, nullptr);  // expect: leak
  if (CHOSEN && FAULT) Widget copy = *new Widget;          // expect: leak
  delete raw;
}
