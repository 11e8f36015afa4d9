// Reads the program's memory for a scan, through the kernel wherever it could be unmapped or unreadable.
#pragma once

#include "runtime/platform/memory_map.h"
#include "runtime/scan/marks.h"

namespace belay::runtime {

/// Needs `heapLock`, and the stack pointers that `OthersPaused` leaves in the threads.
class MemoryReader {
 public:
  enum class Search : std::uint8_t {
    Everywhere,  ///< For aligned pointers, stale or not.
    Live,        ///< The same, without the copies on stacks that are known to be stale.
    Odd,         ///< For what those miss: pointers that are packed, in shared or unreadable mappings, or in the kernel.
  };

  MemoryReader(Search search, Sink sink) : search_(search), sink_(sink) {}

  /// Everything outside the heap. The caller's stack counts from `ownStackPointer` up. Returns whether all could be
  /// seen.
  bool readRoots(Address ownStackPointer);

  void retarget(Search search, Sink sink) {
    search_ = search;
    sink_ = sink;
  }

  /// Valid after `readRoots`.
  void readHeap(Range range);

  std::uint64_t bytesRead = 0;

 private:
  enum class Pages : std::uint8_t { Private, MostlyOfFile, Shared };

  template <typename Visit>
  void forEachWrittenRun(Range range, Pages pages, Visit visit) const;
  void find(Range copy);
  void findAroundDropped(Range range);
  void readThroughKernel(Range range, Pages pages);
  void readStack(Range live);
  void readMapping(const Mapping& mapping);
  void readNotes() const;

  Search search_;
  Sink sink_;
  File memory_{kOwnMemory};
  File pages_{"/proc/thread-self/pagemap"};
  std::uint64_t guardCount_ = 0;
};

}  // namespace belay::runtime
