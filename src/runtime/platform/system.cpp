#include "runtime/platform/system.h"

#include <fcntl.h>

#include <cerrno>
#include <csignal>

namespace belay::runtime {

constinit thread_local void (*errorRoute)(std::string_view);

void printError(std::string_view text) { errorRoute != nullptr ? errorRoute(text) : writeAll(2, text); }

std::uint64_t timeOn(int clock) {
  timespec time{};
  systemCall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * 1'000'000'000UL + time.tv_nsec;
}

void writeAll(long descriptor, std::string_view text) {
  while (!text.empty()) {
    const long written = systemCall(SYS_write, descriptor, text.data(), text.size());
    if (written == -EINTR) continue;
    if (written <= 0) return;
    text.remove_prefix(written);
  }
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
  const std::uint64_t blocked = ~((1ULL << (SIGSEGV - 1)) | (1ULL << (SIGBUS - 1)) | (1ULL << (kPauseSignal - 1)));
  systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &blocked, &previous_, sizeof blocked);
}

SignalsBlocked::~SignalsBlocked() {
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &previous_, nullptr, sizeof previous_);
}

}  // namespace belay::runtime
