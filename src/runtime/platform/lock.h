// A lock that needs no start-up and can be reset in a forked child.
#pragma once

#include <linux/futex.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <ctime>

#include "runtime/platform/system.h"

namespace belay::runtime {

/// Sleeps while `word` holds `value`, for at most `timeout`. Returns the system call's result.
inline long waitWhile(std::atomic<std::uint32_t>& word, std::uint32_t value, const timespec* timeout = nullptr) {
  return systemCall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, timeout);
}

inline void wake(std::atomic<std::uint32_t>& word, int threads = INT_MAX) {
  systemCall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, threads);
}

class Lock {
 public:
  void lock() {
    for (int spins = 0; spins < kSpins; ++spins) {
      std::uint32_t expected = kFree;
      if (state_.load(std::memory_order_relaxed) == kFree && state_.compare_exchange_weak(expected, kHeld)) return;
      __builtin_ia32_pause();
    }
    while (state_.exchange(kAwaited) != kFree) waitWhile(state_, kAwaited);
  }

  /// Returns whether it has the lock.
  bool lockWithin(timespec patience) {
    while (state_.exchange(kAwaited) != kFree) {
      if (waitWhile(state_, kAwaited, &patience) == -ETIMEDOUT) return false;
    }
    return true;
  }

  void unlock() {
    if (state_.exchange(kFree) == kAwaited) wake(state_, 1);
  }

 private:
  static constexpr std::uint32_t kFree = 0, kHeld = 1, kAwaited = 2;
  static constexpr int kSpins = 40;

  std::atomic<std::uint32_t> state_{kFree};
};

class Locked {
 public:
  explicit Locked(Lock& lock) : lock_(lock) { lock_.lock(); }
  ~Locked() { lock_.unlock(); }
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;

 private:
  Lock& lock_;
};

/// For words that other threads may read or write at the same time, in no particular order.
template <typename T>
T loadRelaxed(const T& word) {
  return __atomic_load_n(&word, __ATOMIC_RELAXED);
}

template <typename T>
void storeRelaxed(T& word, std::type_identity_t<T> value) {
  __atomic_store_n(&word, value, __ATOMIC_RELAXED);
}

}  // namespace belay::runtime
