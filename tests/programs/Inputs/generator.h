// A coroutine that yields pointers.
#pragma once

#include <coroutine>

struct Generator {
  struct promise_type {
    const int* current = nullptr;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const int* value) { return current = value, std::suspend_always{}; }
    void return_void() { current = nullptr; }
    void unhandled_exception() { throw; }
  };

  const int* next() { return handle.resume(), handle.promise().current; }
  ~Generator() { handle.destroy(); }

  std::coroutine_handle<promise_type> handle;
};
