#pragma once

#include <gtest/gtest.h>

#include <random>

#include "runtime/scan/scan.h"

namespace belay::runtime {

/// Maps the runtime's tables, and gives each test the same random numbers on every run.
class RuntimeTest : public testing::Test {
 protected:
  std::uint64_t below(std::uint64_t limit) { return random() % limit; }

  void releaseAt(Address start, TraceId trace = TraceId::None) {
    const Record record = heapRecordAt(start);
    release(thread.heap, record, {record.start(), record.end()}, trace);
  }

  void scanNow() {
    thread.heap.freedBytes = kHeapSpace.size();
    scanIfDue(thread);
  }

  /// A heap address in a form that the scan does not take for a pointer.
  static std::uint64_t hide(Address address) { return address - kHeapSpace.start; }
  static Address reveal(std::uint64_t hidden) { return hidden + kHeapSpace.start; }

  Thread& thread = self();
  std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed)
};

}  // namespace belay::runtime
