// flags: -std=c++20 -pthread
// Values cross threads, exceptions and suspensions, with unset members beside them.
#include <condition_variable>
#include <coroutine>
#include <future>
#include <mutex>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "../Inputs/unset.h"

struct Half {
  explicit Half(int set) : set(set) {}
  int set, unset;
};

struct Generator {
  struct promise_type {
    int current;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int value) { return current = value, std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

static Generator count(Half limit) {
  int last, kept[4];
  for (int i = 0; i < limit.set; i++) {
    if (i > 0) REQUIRE(last == i - 1 && kept[last % 4] == last);
    last = kept[i % 4] = i;
    co_yield i;
  }
}

NOINLINE static void fail(int kind) {
  char unset[256];
  hidden(unset);
  if (kind == 0) throw Half(1);
  if (kind == 1) throw std::system_error(std::make_error_code(std::errc::invalid_argument), "text");
  (void)std::string().at(1);
}

int main() {
  for (int kind = 0; kind < 3; kind++) {
    int set_before;
    try {
      set_before = kind;
      std::async(std::launch::async, fail, kind).get();
    } catch (Half half) {
      REQUIRE(half.set == 1 && set_before == 0);
    } catch (const std::exception& error) {
      REQUIRE(strlen(error.what()) > 0 && set_before > 0);
    }
  }
  REQUIRE(std::async(std::launch::async, [](Half half) { return half; }, Half(2)).get().set == 2);

  std::mutex mutex;
  std::condition_variable changed;
  bool ready = false;
  int result;
  std::jthread worker([&] {
    const std::lock_guard lock(mutex);
    result = 3, ready = true;
    changed.notify_one();
  });
  {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return ready; });
    REQUIRE(result == 3);
  }

  const auto handle = count(Half(10)).handle;
  int sum = 0;
  for (handle.resume(); !handle.done(); std::thread([handle] { handle.resume(); }).join())
    sum += handle.promise().current;
  handle.destroy();
  REQUIRE(sum == 45);
}
