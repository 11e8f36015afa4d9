// status: 23
// runs: apart
// Faults in constructors, exit handlers and destructors count as well.
#include "../Inputs/twin.h"

static char global[4];

static struct Lifelong {
  Lifelong() {
    if (CHOSEN) use(static_cast<char*>(hidden(global))[3 + FAULT]);  // expect: out-of-bounds
  }
  ~Lifelong() {
    if (CHOSEN) use(static_cast<char*>(hidden(global))[3 + FAULT]);  // expect: out-of-bounds
  }
} lifelong;

__attribute__((constructor(101))) static void first() {
  if (CHOSEN) use(static_cast<char*>(hidden(global))[3 + FAULT]);  // expect: out-of-bounds
}

__attribute__((destructor)) static void last() {
  if (CHOSEN) use(static_cast<char*>(hidden(global))[3 + FAULT]);  // expect: out-of-bounds
}

int main() {}
