// The distinct findings of this process, and how often each has come.
#pragma once

#include <atomic>

#include "runtime/platform/memory.h"

namespace belay::runtime {

struct Fault {
  std::uint64_t number;  ///< In the log.
  bool isSuppressed;
  Fault* earlier;
  std::atomic<std::uint64_t> count;
};

/// Faults by a hash. Any thread may look one up; adding needs `reportLock`.
class FaultIndex {
 public:
  [[nodiscard]] Fault* find(std::uint64_t hash) const {
    for (const Node* node = buckets_[hash % kBuckets].load(); node != nullptr; node = node->next) {
      if (node->hash == hash) return node->fault;
    }
    return nullptr;
  }

  void add(std::uint64_t hash, Fault& fault) {
    std::atomic<Node*>& bucket = buckets_[hash % kBuckets];
    Node* node = allocateInternal<Node>();
    *node = {hash, &fault, bucket.load()};
    bucket = node;
  }

 private:
  static constexpr std::uint64_t kBuckets = 4096;

  struct Node {
    std::uint64_t hash;
    Fault* fault;
    Node* next;
  };

  std::atomic<Node*> buckets_[kBuckets];
};

}  // namespace belay::runtime
