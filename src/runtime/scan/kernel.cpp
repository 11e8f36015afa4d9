#include "runtime/scan/kernel.h"

#include <dirent.h>
#include <sys/syscall.h>

#include <csignal>

#include "runtime/platform/memory_map.h"
#include "runtime/platform/text.h"
#include "runtime/threads/thread.h"

namespace belay::runtime {
namespace {

/// In each line that starts with `kind`, the hexadecimal number after `label`.
void findInLines(const char* path, std::string_view kind, std::string_view label, std::span<char> buffer, Sink sink) {
  Lines lines(path, buffer);
  while (std::optional<std::string_view> line = lines.next()) {
    if (!line->starts_with(kind) || !line->contains(label)) continue;
    line->remove_prefix(line->find(label) + label.size());
    line->remove_prefix(std::min(line->find_first_not_of(' '), line->size()));
    findPointer(takeNumber(*line, 16), sink);
  }
}

/// Returns whether the thread has descriptors to show.
bool findInEpollSets(int thread, std::span<char> buffer, Sink sink) {
  char name[96];
  Text folder(name);
  const File descriptors((folder << "/proc/self/task/" << thread << "/fdinfo/").terminated());
  alignas(dirent64) char entries[2048];
  bool any = false;
  while (const std::size_t size = descriptors.list(entries)) {
    for (std::size_t offset = 0; offset < size; offset += at<dirent64>(addressOf(entries) + offset)->d_reclen) {
      const char* descriptor = at<dirent64>(addressOf(entries) + offset)->d_name;
      if (descriptor[0] == '.') continue;
      char whole[128];
      findInLines((Text(whole) << folder.view() << descriptor).terminated(), "tfd:", "data:", buffer, sink);
      any = true;
    }
  }
  return any;
}

}  // namespace

void findPointersInKernel(std::span<char> buffer, Sink sink) {
  for (const Thread* thread = firstThread(); thread != nullptr; thread = thread->next) {
    if (thread->id.load() != 0 && !thread->isWatcher && findInEpollSets(thread->id.load(), buffer, sink)) break;
  }
  findInLines("/proc/self/timers", "signal:", "/", buffer, sink);
  stack_t signalStack{};
  if (systemCall(SYS_sigaltstack, nullptr, &signalStack) == 0) findPointer(addressOf(signalStack.ss_sp), sink);
}

}  // namespace belay::runtime
