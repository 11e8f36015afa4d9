#include "runtime/platform/system.h"

#include <fcntl.h>

#include <poll.h>
#include <cerrno>
#include <csignal>

namespace belay::runtime {

namespace {

bool startedWithoutErrors;

constexpr std::uint64_t bitOf(int signal) { return std::uint64_t{1} << (signal - 1); }

}  // namespace

constinit thread_local void (*errorRoute)(std::string_view);

void noteErrorStream() { startedWithoutErrors = systemCall(SYS_fcntl, 2, F_GETFD) == -EBADF; }

void printError(std::string_view text) {
  if (startedWithoutErrors) return;
  errorRoute != nullptr ? errorRoute(text) : static_cast<void>(writeAll(2, text));
}

std::uint64_t timeOn(int clock) {
  timespec time{};
  systemCall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * 1'000'000'000UL + time.tv_nsec;
}

bool writeAll(long descriptor, std::string_view text) {
  constexpr int kPatience = 2000;  // milliseconds, for a descriptor that the program has made non-blocking
  const SignalsBlocked blocked;
  std::uint64_t pending = 0;
  systemCall(SYS_rt_sigpending, &pending, sizeof pending);
  while (!text.empty()) {
    const long written = systemCall(SYS_write, descriptor, text.data(), text.size());
    pollfd wanted{static_cast<int>(descriptor), POLLOUT, 0};
    if (written == -EINTR || (written == -EAGAIN && systemCall(SYS_poll, &wanted, 1, kPatience) != 0)) continue;
    if (written <= 0) {
      const std::uint64_t raised = (bitOf(SIGPIPE) | bitOf(SIGXFSZ)) & ~pending;
      const timespec atOnce{};
      systemCall(SYS_rt_sigtimedwait, &raised, nullptr, &atOnce, sizeof raised);
      return false;
    }
    text.remove_prefix(written);
  }
  return true;
}

void exitNow(int status) {
  for (;;) systemCall(SYS_exit_group, status);
}

File::File(const char* path) : descriptor_(systemCall(SYS_open, path, O_RDONLY | O_CLOEXEC)) {}

File::~File() {
  if (isOpen()) systemCall(SYS_close, descriptor_);
}

std::size_t File::read(void* buffer, std::size_t size, std::uint64_t offset) const {
  return std::max(systemCall(SYS_pread64, descriptor_, buffer, size, offset), 0L);
}

std::size_t File::list(std::span<char> buffer) const {
  return std::max(systemCall(SYS_getdents64, descriptor_, buffer.data(), buffer.size()), 0L);
}

SignalsBlocked::SignalsBlocked() {
  // A blocked fault would kill the process without its handler.
  const std::uint64_t blocked = ~(bitOf(SIGSEGV) | bitOf(SIGBUS) | bitOf(kPauseSignal));
  systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &blocked, &previous_, sizeof blocked);
}

SignalsBlocked::~SignalsBlocked() {
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &previous_, nullptr, sizeof previous_);
}

}  // namespace belay::runtime
