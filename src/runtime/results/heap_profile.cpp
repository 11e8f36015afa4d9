#include "runtime/results/heap_profile.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "runtime/platform/modules.h"
#include "runtime/platform/paths.h"
#include "runtime/platform/tool.h"
#include "runtime/results/log.h"
#include "runtime/threads/traces.h"

namespace belay::runtime {
namespace {

using abi::LiveHeap;
using Site = LiveHeap::Site;

constexpr std::uint64_t kMostSites = 1 << 18;
constexpr std::uint64_t kLargestFile = sizeof(LiveHeap) + (kMostSites * sizeof(Site));
constexpr std::uint64_t kFirstStepNanoseconds = 1 << 14;
constexpr unsigned kStepsInSlice = LiveHeap::kSteps / LiveHeap::kSlices;

std::uint64_t add(std::uint64_t& word, std::uint64_t amount) {
  return __atomic_add_fetch(&word, amount, __ATOMIC_RELAXED);
}

struct Profile {
  LiveHeap* heap = nullptr;               // null until the first allocation, and if the file cannot be made
  std::uint32_t* sitesByTrace = nullptr;  // one more than the index
  std::uint64_t room = 0;                 // in sites
  std::uint64_t startedAt = 0;
  std::uint64_t cyclesAtLastLook = 0;
  long process = 0;
  std::atomic<bool> isAdvancing;
  Lock lock;
  char path[PATH_MAX] = "";

  [[nodiscard]] std::span<Site> sites() const {
    return {reinterpret_cast<Site*>(heap + 1), loadRelaxed(heap->siteCount)};
  }

  /// The disk gives its blocks now, or a write to the mapping could end the program when it is full.
  bool makeRoom(std::uint64_t wanted) {
    const Address place = heap != nullptr ? 0 : roundUp(allocateInternal(kLargestFile + (2 * kPageSize)), kPageSize);
    const long result = runAside([&] {
      const long file = systemCall(SYS_open, path, O_RDWR | (place != 0 ? O_CREAT : 0), 0666);
      const long size = static_cast<long>(sizeof(LiveHeap) + (wanted * sizeof(Site)));
      long failure = systemCall(SYS_fallocate, file, 0, 0, size);
      if (failure == -EOPNOTSUPP) failure = systemCall(SYS_ftruncate, file, size);
      if (failure != 0 || place == 0) return failure;
      return std::min(
          systemCall(SYS_mmap, place, kLargestFile, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0), 0L);
    });
    if (result != 0) return false;
    room = wanted;
    if (place != 0) heap = at<LiveHeap>(place);
    return true;
  }

  bool open() {
    Text(path) << resultsStem() << abi::kLiveHeapSuffix;
    if (!makeRoom(64)) {
      systemCall(SYS_unlink, path);
      return false;
    }
    heap->stepNanoseconds = kFirstStepNanoseconds;
    heap->siteCount = 1;
    Text(heap->heading) << LiveHeap::kHeading;
    return true;
  }

  /// 0 if there is no room.
  [[nodiscard]] std::uint64_t placeOfModule(const char* module) const {
    std::size_t place = 1;
    for (std::string_view known; !(known = heap->modules + place).empty(); place += known.size() + 1) {
      if (std::string_view(known.data() + known.find(' ') + 1) == module) return place;
    }
    if (place + std::string_view(module).size() + 24 >= sizeof heap->modules) return 0;
    Text(std::span(heap->modules).subspan(place)) << Digits{stampOfFile(module)} << ' ' << module;
    return place;
  }

  [[gnu::noinline]] std::uint32_t addSite(TraceId trace) {
    // Before the lock is taken, since the loader may allocate while it holds its own.
    const std::span<const Address> pcs = traceWith(trace).pcs;
    const std::size_t depth = std::min<std::size_t>(pcs.size(), LiveHeap::kFrames);
    Module modules[LiveHeap::kFrames];
    for (std::size_t index = 0; index < depth; ++index) {
      const bool isInLast = index != 0 && modules[index - 1].segment.contains(pcs[index]);
      modules[index] = isInLast ? modules[index - 1] : moduleAt(pcs[index]).value_or(Module{"<unknown>"});
    }
    const SignalsBlocked blocked;
    const Locked locked(lock);
    if (heap == nullptr && (!profilesHeap || !open())) return profilesHeap = false;
    std::uint32_t& number = sitesByTrace[static_cast<std::uint32_t>(trace)];
    if (number != 0) return number;
    const std::uint64_t count = heap->siteCount;
    if (count == room && (room == kMostSites || !makeRoom(2 * room))) return number = 1;
    Site& added = *std::to_address(sites().end());
    for (std::size_t index = 0; index < depth; ++index) {
      added.frames[index] = placeOfModule(pathOf(modules[index])) << LiveHeap::kModuleShift |
                            ((pcs[index] - 1 - modules[index].bias) & abi::kAddressMask);
    }
    __atomic_store_n(&heap->siteCount, count + 1, __ATOMIC_RELEASE);
    return number = count + 1;
  }

  void doubleSteps() const {
    for (unsigned step = 0; step < LiveHeap::kSteps / 2; ++step) {
      heap->levels[step] = std::max(heap->levels[2 * step], heap->levels[(2 * step) + 1]);
    }
    for (Site& site : sites()) {
      for (unsigned slice = 0; slice < LiveHeap::kSlices / 2; ++slice)
        site.history[slice] = site.history[(2 * slice) + 1];
    }
    heap->peakStep /= 2;
    heap->stepNanoseconds *= 2;
  }

  /// Nothing has changed in the steps that have passed since the last event.
  void advance() {
    const std::uint64_t cycles = __builtin_ia32_rdtsc();
    if (cycles - loadRelaxed(cyclesAtLastLook) < loadRelaxed(heap->stepNanoseconds) || isAdvancing.exchange(true))
      return;
    storeRelaxed(cyclesAtLastLook, cycles);
    const std::uint64_t now = timeOn(CLOCK_MONOTONIC) - startedAt;
    for (std::uint64_t step = heap->step; step < now / heap->stepNanoseconds;) {
      if (++step % kStepsInSlice == 0) {
        for (Site& site : sites()) site.history[(step / kStepsInSlice) - 1] = loadRelaxed(site.bytes);
      }
      if (step == LiveHeap::kSteps) {
        doubleSteps();
        step /= 2;
      }
      heap->levels[step] = loadRelaxed(heap->bytes);
      storeRelaxed(heap->step, step);
    }
    isAdvancing = false;
  }

  /// Returns the heap's new size. Negative amounts wrap.
  std::uint64_t change(Site& site, std::uint64_t bytes, std::uint64_t blocks) {
    advance();
    if (const std::uint64_t peakNumber = loadRelaxed(heap->peakNumber); loadRelaxed(site.peakNumber) != peakNumber) {
      storeRelaxed(site.bytesAtPeak, loadRelaxed(site.bytes));
      storeRelaxed(site.peakNumber, peakNumber);
    }
    add(site.bytes, bytes);
    add(site.blocks, blocks);
    return add(heap->bytes, bytes);
  }
};

Profile* profile;

/// Returns whether the word was lower.
bool raise(std::uint64_t& word, std::uint64_t value) {
  for (std::uint64_t old = loadRelaxed(word); old < value;) {
    if (__atomic_compare_exchange_n(&word, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) return true;
  }
  return false;
}

}  // namespace

bool profilesHeap;

void startHeapProfile() {
  if (profile != nullptr && profile->heap != nullptr) {
    resetPages({addressOf(profile->heap), addressOf(profile->heap) + roundUp(kLargestFile, kPageSize)});
  }
  startNewTraces();
  profile = allocateInternal<Profile>();
  profile->sitesByTrace = allocateInternal<std::uint32_t>(std::uint64_t{1} << kTraceIdBits);
  profile->startedAt = timeOn(CLOCK_MONOTONIC);
  profile->process = systemCall(SYS_getpid);
  profilesHeap = true;
}

void countAllocation(TraceId trace, std::uint64_t size) {
  std::uint32_t number = loadRelaxed(profile->sitesByTrace[static_cast<std::uint32_t>(trace)]);
  if (number == 0) number = profile->addSite(trace);
  if (number == 0) return;
  LiveHeap& heap = *profile->heap;
  Site& site = profile->sites()[number - 1];
  const std::uint64_t bytes = profile->change(site, size, 1);
  add(site.allocations, 1);
  add(heap.sizes[std::bit_width(std::max<std::uint64_t>(size, 1) - 1)], 1);
  const std::uint64_t step = loadRelaxed(heap.step);
  raise(heap.levels[step], bytes);
  if (raise(heap.peak, bytes)) {
    add(heap.peakNumber, 1);
    storeRelaxed(heap.peakStep, step);
  }
}

void countRelease(TraceId ofAllocation, std::uint64_t size, bool isTakenBack) {
  const std::uint32_t number = loadRelaxed(profile->sitesByTrace[static_cast<std::uint32_t>(ofAllocation)]);
  if (number != 0) profile->change(profile->sites()[number - 1], isTakenBack ? size : -size, isTakenBack ? 1 : -1);
}

void finishHeapProfile() {
  if (profile == nullptr || profile->heap == nullptr || profile->process != systemCall(SYS_getpid)) return;
  profile->process = 0;
  profile->advance();
  runTool({"internal-keep-heap", profile->path}, "", {});
}

}  // namespace belay::runtime
