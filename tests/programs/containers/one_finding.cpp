// What comes of a missing element has no finding of its own.
// RUN: for flags in "-O0 -std=c++11" "-O2 -std=c++23" "-O2 -D_GLIBCXX_ASSERTIONS" "-O1 -D_GLIBCXX_USE_CXX11_ABI=0"; do \
// RUN:   belay-c++ $flags %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding || exit 1; \
// RUN:   belay-c++ $flags -DMENDED %s -o %t && %t 2>&1 | diff /dev/null - || exit 1; \
// RUN: done
#include <string>
#include <vector>

#include "../Inputs/twin.h"

int main() {
  std::vector<int> fresh;
  fresh.reserve(8);
  fresh.push_back(1);
  // CHECK: one_finding.cpp:[[@LINE+1]]:21: error: `fresh[2 * FAULT]` uses index 2 of `fresh`, whose size is 1
  const int unset = fresh[2 * FAULT];
  if (unset > 0) use(unset);

  std::vector<std::string> names(1, std::string(100, 'x'));
  if (FAULT) names.pop_back();
  // CHECK: one_finding.cpp:[[@LINE+1]]:{{.*}} error: `names[0]` uses index 0 of `names`, whose size is 0
  const std::string& stale = names[0];
  use(sizeof stale == sizeof(char*) || stale.empty() || stale[0] == 'x');
  // CHECK: one_finding.cpp:[[@LINE+1]]:29: error: `names.back()` asks for an element of `names`, whose size is 0
  const std::string& gone = names.back();
  use(names.empty() || gone.empty());
  REQUIRE(std::string("ab")[1] == 'b');
  // CHECK: belay: 3 findings: 3 out-of-bounds{{$}}
}
