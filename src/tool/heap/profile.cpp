#include "tool/heap/profile.h"

#include <cstring>
#include <map>

#include "abi/results.h"
#include "tool/finding/schema.h"

namespace belay::tool {

using abi::LiveHeap;
using llvm::StringRef;

// NOLINTBEGIN(misc-use-internal-linkage): they are found by their arguments' namespace
bool fields(HeapSite& site, const auto& field) {
  return field("stack", site.stack) && field("bytes", site.bytes) && field("blocks", site.blocks) &&
         field("allocations", site.allocations) && field("bytes_at_peak", site.bytesAtPeak) &&
         field("history", site.history);
}

bool fields(HeapProfile& profile, const auto& field) {
  return field("bytes", profile.bytes) && field("peak", profile.peak) && field("peak_step", profile.peakStep) &&
         field("step_nanoseconds", profile.stepNanoseconds) && field("levels", profile.levels) &&
         field("sizes", profile.sizes) && field("frames", profile.frames) && field("sites", profile.sites);
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr std::size_t kSitesForEachMeasure = 200;
constexpr std::size_t kDeepestStack = 1024;

using Addresses = std::vector<std::uint64_t>;
using Sites = std::vector<std::pair<Addresses, HeapSite>>;

void addTo(HeapSite& sum, const HeapSite& site) {
  sum.bytes += site.bytes;
  sum.blocks += site.blocks;
  sum.allocations += site.allocations;
  sum.bytesAtPeak += site.bytesAtPeak;
  sum.history.resize(site.history.size());
  for (const auto& [total, bytes] : llvm::zip_equal(sum.history, site.history)) total += bytes;
}

/// Each thread has its own.
Sites sumByStack(const LiveHeap& heap, StringRef rest) {
  std::map<Addresses, HeapSite> sums;
  for (std::uint64_t index = 0; index < heap.siteCount && rest.size() >= sizeof(LiveHeap::Site); ++index) {
    LiveHeap::Site site{};
    std::memcpy(&site, rest.data(), sizeof site);
    rest = rest.drop_front(sizeof site);
    addTo(sums[{std::begin(site.frames), llvm::find(site.frames, 0)}],
          {{},
           site.bytes,
           site.blocks,
           site.allocations,
           site.peakNumber == heap.peakNumber ? site.bytesAtPeak : site.bytes,
           {site.history, site.history + (heap.step / (LiveHeap::kSteps / LiveHeap::kSlices))}});
  }
  return {sums.begin(), sums.end()};
}

void keepLargest(Sites& sites) {
  auto rest = sites.begin();
  for (const auto measure : std::initializer_list<std::uint64_t (*)(const HeapSite&)>{
           [](const HeapSite& site) { return site.bytesAtPeak; }, [](const HeapSite& site) { return site.growth(); },
           [](const HeapSite& site) { return site.bytes; }}) {
    const auto end = rest + std::min<std::ptrdiff_t>(kSitesForEachMeasure, sites.end() - rest);
    std::ranges::partial_sort(rest, end, sites.end(), std::greater(),
                              [measure](const auto& site) { return measure(site.second); });
    rest = std::find_if(rest, end, [measure](const auto& site) { return measure(site.second) == 0; });
  }
  HeapSite others;
  for (const auto& site : llvm::make_range(rest, sites.end())) addTo(others, site.second);
  sites.erase(rest, sites.end());
  sites.emplace_back(Addresses(), others);
}

}  // namespace

std::uint64_t HeapSite::growth() const {
  std::size_t rises = 0;
  std::size_t sinceRise = 0;
  std::uint64_t highest = 0;
  for (const std::uint64_t level : history) {
    if (level < highest - (highest / 4)) return 0;
    rises += level > highest ? 1 : 0;
    sinceRise = level > highest ? 0 : sinceRise + 1;
    highest = std::max(highest, level);
  }
  return rises >= 4 && 2 * rises >= history.size() && 4 * sinceRise <= history.size() ? highest - history.front() : 0;
}

std::string encode(const HeapProfile& profile) { return toJson(profile); }

llvm::Expected<HeapProfile> parseProfile(StringRef json) {
  llvm::Expected<HeapProfile> profile = fromJson<HeapProfile>(json, "profile");
  if (!profile) return profile;
  const auto isSound = [&](const HeapSite& site) {
    return site.stack.size() <= kDeepestStack &&
           llvm::all_of(site.stack, [&](std::uint32_t frame) { return frame < profile->frames.size(); });
  };
  if (!llvm::all_of(profile->sites, isSound) || profile->levels.empty() || profile->sizes.size() > LiveHeap::kSizes) {
    return llvm::createStringError("its profile is damaged");
  }
  return profile;
}

llvm::Expected<HeapProfile> parseLiveHeap(StringRef file,
                                          llvm::function_ref<bool(const std::string&, std::uint64_t)> isCurrent) {
  const auto heap = std::make_unique<LiveHeap>();
  if (file.size() >= sizeof *heap) std::memcpy(heap.get(), file.data(), sizeof *heap);
  if (file.size() < sizeof *heap || !file.starts_with(LiveHeap::kHeading) || heap->step >= LiveHeap::kSteps) {
    return llvm::createStringError("it is damaged, or from another version of Belay");
  }
  HeapProfile profile{heap->bytes,
                      heap->peak,
                      heap->peakStep,
                      heap->stepNanoseconds,
                      {heap->levels, heap->levels + heap->step + 1},
                      {std::begin(heap->sizes), std::end(heap->sizes)}};
  Sites sites = sumByStack(*heap, file.drop_front(sizeof *heap));
  keepLargest(sites);
  std::map<std::uint64_t, std::uint32_t> frames;
  for (auto& [addresses, site] : sites) {
    for (const std::uint64_t address : addresses) {
      const auto [known, isNew] = frames.try_emplace(address, frames.size());
      site.stack.push_back(known->second);
      if (!isNew) continue;
      const auto [digits, path] = StringRef(heap->modules, sizeof heap->modules)
                                      .substr(address >> LiveHeap::kModuleShift)
                                      .split('\0')
                                      .first.split(' ');
      std::uint64_t stamp = 0;
      const bool isThere = !digits.getAsInteger(16, stamp) && isCurrent(path.str(), stamp);
      profile.frames.push_back({.module = (isThere ? "" : "/dev/null/") + path.str(),
                                .offset = address & llvm::maskTrailingOnes<std::uint64_t>(LiveHeap::kModuleShift)});
    }
    profile.sites.push_back(std::move(site));
  }
  return profile;
}

}  // namespace belay::tool
