// RUN: belay-c++ -std=c++20 -O2 -S -emit-llvm %s -o - | FileCheck %s
// A loop up to `size()` pays nothing for the test.
#include <span>
#include <string>
#include <vector>

template <typename Container>
static long sum(Container& values) {
  long total = 0;
  for (std::size_t index = 0; index < values.size(); ++index) total += values[index]++;
  return total;
}

// CHECK-NOT: {{missing|replace}}Element
long ofVector(std::vector<int>& values) { return sum(values); }
long ofSpan(std::span<int> values) { return sum(values); }
long ofString(std::wstring& values) { return sum(values); }
int last(const std::vector<int>& values) { return values.empty() ? 0 : values.back(); }

// CHECK-LABEL: define {{.*}}unknown
// CHECK: call {{.*}}missingElement
int unknown(const std::vector<int>& values, std::size_t index) { return values[index]; }
