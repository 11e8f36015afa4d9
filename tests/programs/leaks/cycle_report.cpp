// A lost cycle shows who points at whom, so its report leads to each member's allocation.
// RUN: belay-c++ -O2 %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-c++ -O2 -DMENDED %s -o %t && %t 2>&1 | diff /dev/null -
#include <memory>

#include "../Inputs/leaks.h"

struct Peer {
  std::shared_ptr<Peer> other;
};

// CHECK: cycle_report.cpp:[[@LINE+9]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
// CHECK-DAG: {{[^0-9]2 blocks}}
// CHECK-DAG: cycle_report.cpp:[[@LINE+3]]:
// CHECK-DAG: cycle_report.cpp:[[@LINE+3]]:
int main() {
  auto first = std::make_shared<Peer>();
  first->other = std::make_shared<Peer>();
  if (FAULT) first->other->other = first;
  SCAN();
  first.reset();
}
