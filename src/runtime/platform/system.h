// System calls that leave errno alone, are no cancellation points and work before libc has started.
#pragma once

#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "abi/layout.h"

namespace belay::runtime {

using abi::Address;
using abi::GiB;
using abi::KiB;
using abi::MiB;
using abi::TiB;

inline constexpr std::uint64_t kPageSize = 4096;

constexpr std::uint64_t roundDown(std::uint64_t value, std::uint64_t powerOfTwo) { return value & ~(powerOfTwo - 1); }
constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t powerOfTwo) {
  return roundDown(value + powerOfTwo - 1, powerOfTwo);
}

template <typename T>
T* at(Address address) {
  return reinterpret_cast<T*>(address);
}

template <typename T>
Address addressOf(T* pointer) {
  return reinterpret_cast<Address>(pointer);
}

/// A half-open range of addresses.
struct Range {
  Address start = 0;
  Address end = 0;

  [[nodiscard]] constexpr std::uint64_t size() const { return end - start; }
  [[nodiscard]] constexpr bool empty() const { return end <= start; }
  [[nodiscard]] constexpr bool contains(Address address) const { return address - start < size(); }
  [[nodiscard]] constexpr bool holds(Address address, std::uint64_t bytes) const {
    return address - start <= size() && bytes <= end - address;
  }
  [[nodiscard]] constexpr Range within(Range other) const {
    return {std::max(start, other.start), std::min(end, other.end)};
  }
};

/// Returns the result, or the negated error number.
template <typename... Arguments>
long systemCall(long number, Arguments... arguments) {
  const auto word = []<typename T>(T value) {
    if constexpr (std::is_null_pointer_v<T>) {
      return 0L;
    } else if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<long>(value);
    } else {
      return static_cast<long>(value);
    }
  };
  const long words[7] = {word(arguments)...};
  register long fourth __asm__("r10") = words[3];
  register long fifth __asm__("r8") = words[4];
  register long sixth __asm__("r9") = words[5];
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
  return number;
}

/// A system call's result as the C library gives it.
inline int withErrno(long result) {
  if (result < 0) errno = static_cast<int>(-result);
  return result < 0 ? -1 : 0;
}

/// The frame pointer of the function that this is written in.
#define BELAY_FRAME() ::belay::runtime::addressOf(__builtin_frame_address(0))

[[gnu::always_inline]] inline Address stackPointer() {
  Address value = 0;
  __asm__ volatile("mov %%rsp, %0" : "=r"(value));
  return value;
}

/// Writes to standard error, giving up quietly if it is closed or full.
void printError(std::string_view text);

/// Returns whether it has succeeded. The program gets no signal if not.
bool writeAll(long descriptor, std::string_view text);

/// At start-up. If standard error is closed, whatever later has its number is a file of the program's.
void noteErrorStream();

/// Takes the place of standard error for a thread that has no descriptors in common with the program.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local void (*errorRoute)(std::string_view);

/// In nanoseconds; 0 on an error.
std::uint64_t timeOn(int clock);
inline std::uint64_t processorTimeOf(int thread) {
  return timeOn(~thread << 3 | 6);
}  // as `pthread_getcpuclockid` has it

/// The runtime's one signal. It is one of the C library's two, so that programs can neither block nor take it, and
/// debuggers pass it on.
inline constexpr int kPauseSignal = 33;

/// Ends the process at once.
[[noreturn]] void exitNow(int status);

/// An open file descriptor, for reading.
class File {
 public:
  explicit File(const char* path);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] bool isOpen() const { return descriptor_ >= 0; }

  /// Returns the number of bytes read; 0 at the end or on an error.
  std::size_t read(void* buffer, std::size_t size, std::uint64_t offset) const;

  /// For a folder: the size of the next `dirent64`s.
  std::size_t list(std::span<char> buffer) const;

 private:
  long descriptor_;
};

/// Blocks the program's signals in this thread while it lives.
class SignalsBlocked {
 public:
  SignalsBlocked();
  ~SignalsBlocked();
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  std::uint64_t previous_ = 0;
};

}  // namespace belay::runtime
