// A process that calls exec always signals its parent when it ends, and shows in its parent's `wait`. So the tool is
// a grandchild: its parent is a go-between that shares our memory, never calls exec and ends without a signal.
#include "runtime/platform/tool.h"

#include <sched.h>
#include <sys/auxv.h>
#include <sys/wait.h>

#include <cerrno>
#include <climits>
#include <csignal>

#include "runtime/platform/linkage.h"
#include "runtime/platform/memory.h"

namespace belay::runtime {
namespace {

constexpr std::uint64_t kStackSize = 32 * KiB;
constexpr int kCannotRun = 127;

char toolPath[PATH_MAX];

struct Job {
  const char* arguments[8];
  std::string_view input;
  std::span<char> output;
  Address stacks;
  std::optional<ToolResult> result;
};

/// Runs `body` in a child that shares our memory, and returns its wait status.
int runChild(int (*body)(void*), void* context, Address stackTop) {
  const int child = clone(body, at<void>(stackTop), CLONE_VM | CLONE_VFORK, context);
  int status = -1;
  while (child > 0 && systemCall(SYS_wait4, child, &status, __WALL, nullptr) == -EINTR) {
  }
  return status;
}

void closeAll() {
  for (int descriptor = 0; descriptor <= 2; ++descriptor) systemCall(SYS_close, descriptor);
  systemCall(SYS_close_range, 0, INT_MAX, 0);
}

int becomeTool(void* job) {
  const char* noEnvironment[] = {nullptr};
  systemCall(SYS_execve, toolPath, static_cast<Job*>(job)->arguments, noEnvironment);
  return kCannotRun;
}

int goBetween(void* context) {
  Job& job = *static_cast<Job*>(context);
  const std::uint64_t defaultAction[4] = {};
  systemCall(SYS_rt_sigaction, SIGCHLD, defaultAction, nullptr, sizeof(std::uint64_t));
  closeAll();
  for (int descriptor = 0; descriptor <= 2; ++descriptor) {
    if (systemCall(SYS_memfd_create, "belay", 0) != descriptor) return kCannotRun;
  }
  if (!writeAll(0, job.input) || systemCall(SYS_lseek, 0, 0, SEEK_SET) != 0) return kCannotRun;
  const int status = runChild(becomeTool, &job, job.stacks + kStackSize);
  const long length = systemCall(SYS_pread64, 1, job.output.data(), job.output.size(), 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) != kCannotRun && length >= 0) {
    job.result = ToolResult{WEXITSTATUS(status), {job.output.data(), static_cast<std::size_t>(length)}};
  }
  return 0;
}

}  // namespace

void locateTool() {
  if (getauxval(AT_SECURE) != 0) return;
  Text path(toolPath);
  appendToolPath(path);
}

long runAside(long (*body)(void*), void* context) {
  struct Errand {
    long (*body)(void*);
    void* context;
    long result;
  } errand{body, context, -EAGAIN};
  const auto start = [](void* given) {
    Errand& own = *static_cast<Errand*>(given);
    closeAll();
    own.result = own.body(own.context);
    return 0;
  };
  alignas(16) char stack[2048];
  const int savedErrno = errno;
  runChild(start, &errand, addressOf(std::end(stack)));
  errno = savedErrno;
  return errand.result;
}

std::optional<ToolResult> runTool(std::initializer_list<const char*> arguments, std::string_view input,
                                  std::span<char> output) {
  static Address stacks;
  if (stacks == 0) stacks = allocateInternal(2 * kStackSize);
  Job job{{toolPath}, input, output, stacks, std::nullopt};
  std::ranges::remove_copy(arguments, job.arguments + 1, nullptr);
  const int savedErrno = errno;
  runChild(goBetween, &job, stacks + 2 * kStackSize);
  errno = savedErrno;
  return job.result;
}

}  // namespace belay::runtime
