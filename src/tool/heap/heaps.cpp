#include "tool/heap/heaps.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <sys/stat.h>

#include "abi/results.h"
#include "tool/results/log.h"
#include "tool/results/progress.h"
#include "tool/symbols/symbolizer.h"
#include "tool/text/short_stack.h"

namespace belay::tool {
namespace {

using llvm::StringRef;

std::string sibling(StringRef path, StringRef suffix) { return (path.rsplit('.').first + suffix).str(); }

bool isCurrent(const std::string& module, std::uint64_t stamp) {
  struct stat status{};
  return stat(module.c_str(), &status) == 0 &&
         stamp == abi::stampOfFile(status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

llvm::Expected<HeapProfile> readLive(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true);
  if (!file) return llvm::errorCodeToError(file.getError());
  return parseLiveHeap((*file)->getBuffer(), isCurrent);
}

/// An address becomes as many frames as there are functions inlined at it.
void symbolize(HeapProfile& profile) {
  Symbolizer symbolizer;
  std::vector<Frame> frames;
  std::vector<std::uint32_t> starts{0};
  for (const Frame& address : profile.frames) {
    Stack inlined{address};
    symbolizer.symbolize(inlined);
    for (Frame& frame : inlined) frame.module = llvm::sys::path::filename(frame.module).str();
    llvm::append_range(frames, inlined);
    starts.push_back(frames.size());
  }
  profile.frames = std::move(frames);
  for (HeapSite& site : profile.sites) {
    for (const std::uint32_t address : std::exchange(site.stack, {})) {
      llvm::append_range(site.stack, llvm::seq(starts[address], starts[address + 1]));
    }
  }
}

llvm::Expected<HeapProfile> readProfile(const std::string& path) {
  if (!path.ends_with(abi::kLiveHeapSuffix)) {
    llvm::Expected<std::string> json = readLine(path, "profile");
    return json ? parseProfile(*json) : json.takeError();
  }
  llvm::Expected<HeapProfile> profile = readLive(path);
  if (profile) symbolize(*profile);
  return profile;
}

/// Without reading the rest. A damaged file has none.
std::optional<std::uint64_t> peakIn(const std::string& path) {
  if (path.ends_with(abi::kLiveHeapSuffix)) {
    const auto profile = llvm::expectedToOptional(readLive(path));
    return profile ? std::optional(profile->peak) : std::nullopt;
  }
  std::uint64_t peak = 0;
  if (StringRef(llvm::expectedToOptional(readLine(path, "peak")).value_or("")).getAsInteger(10, peak))
    return std::nullopt;
  return peak;
}

/// A file's name starts with its process's number.
bool isRunning(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path);
  if (!name.ends_with(abi::kLiveHeapSuffix)) return false;
  const auto mappings = llvm::MemoryBuffer::getFileAsStream("/proc/" + name.split('-').first + "/maps");
  return mappings && (*mappings)->getBuffer().contains(name);
}

Heap describe(const std::string& path, HeapProfile profile) {
  Heap heap{.process = {.host = "an unknown host", .command = path}, .state = "ended", .profile = std::move(profile)};
  if (const auto json = llvm::expectedToOptional(readLine(sibling(path, abi::kLogSuffix), "process"))) {
    heap.process = llvm::expectedToOptional(parseProcess(*json)).value_or(heap.process);
  }
  if (path.ends_with(abi::kLiveHeapSuffix)) heap.state = isRunning(path) ? "still running" : "cut off";
  return heap;
}

void sortCallees(Flame& flame) {
  std::ranges::stable_sort(flame.callees, std::greater(), &Flame::bytes);
  for (Flame& callee : flame.callees) sortCallees(callee);
}

}  // namespace

Stack Heap::stackOf(const HeapSite& site) const {
  Stack stack;
  for (const std::uint32_t frame : site.stack) stack.push_back(profile.frames[frame]);
  stack.resize(withoutStartUp(stack).size());
  return stack;
}

Flame Heap::flameAtPeak() const {
  Flame all{.name = "all"};
  for (const HeapSite& site : profile.sites) {
    if (site.bytesAtPeak == 0) continue;
    Stack stack = stackOf(site);
    if (stack.empty()) stack.push_back({.function = "lesser sites"});
    Flame* flame = &all;
    all.bytes += site.bytesAtPeak;
    for (const Frame& frame : llvm::reverse(stack)) {
      // Of a run of library frames, the outermost is the one that the user's code calls.
      if (frame.origin != Origin::User && &frame != &stack.back() && (&frame)[1].origin != Origin::User) continue;
      const std::string place = frame.hasLine() || !frame.module.empty() ? frame.location() : "";
      const std::string& name = frame.function.empty() ? place : frame.function;
      auto callee = std::ranges::find(flame->callees, name, &Flame::name);
      flame = callee != flame->callees.end() ? &*callee : &flame->callees.emplace_back(Flame{name, place});
      flame->bytes += site.bytesAtPeak;
    }
  }
  sortCallees(all);
  return all;
}

std::vector<const HeapSite*> Heap::growing() const {
  std::vector<const HeapSite*> sites;
  for (const HeapSite& site : profile.sites) {
    if (!site.stack.empty() && site.growth() != 0) sites.push_back(&site);
  }
  std::ranges::stable_sort(sites, std::greater(), &HeapSite::growth);
  return sites;
}

Heaps readHeaps(const Folders& folders, std::size_t most, std::uint64_t pid) {
  const std::string prefix = pid != 0 ? std::to_string(pid) + "-" : "";
  std::vector<std::string> paths = folders.files(abi::kHeapSuffix, prefix);
  for (const std::string& live : folders.files(abi::kLiveHeapSuffix, prefix)) {
    if (folders.files(abi::kHeapSuffix, llvm::sys::path::stem(live)).empty()) paths.push_back(live);
  }
  // What is damaged comes first of all, and is named when it is read.
  std::vector<std::tuple<bool, bool, std::uint64_t, std::string>> ranked(paths.size());
  Progress("reading heaps", paths.size()).forEach([&](std::size_t index) {
    const std::optional<std::uint64_t> peak = peakIn(paths[index]);
    ranked[index] = {!peak, isRunning(paths[index]), peak.value_or(0), paths[index]};
  });
  std::ranges::sort(ranked, std::greater());
  Heaps heaps{.count = paths.size()};
  for (const auto& rank : ranked) {
    if (heaps.largest.size() == most) break;
    const auto& path = std::get<std::string>(rank);
    if (llvm::Expected<HeapProfile> profile = readProfile(path)) {
      heaps.largest.push_back(describe(path, std::move(*profile)));
    } else {
      warnOf(path, profile.takeError());
      --heaps.count;
    }
  }
  return heaps;
}

llvm::Error keepHeap(const std::string& livePath) {
  llvm::Expected<HeapProfile> profile = readProfile(livePath);
  if (!profile) return profile.takeError();
  if (auto error = writeWhole(sibling(livePath, abi::kHeapSuffix),
                              logOf({{"peak", std::to_string(profile->peak)}, {"profile", encode(*profile)}}))) {
    return error;
  }
  return llvm::errorCodeToError(llvm::sys::fs::remove(livePath));
}

}  // namespace belay::tool
