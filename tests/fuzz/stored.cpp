// The input is taken for each of the files in a results folder. What parses is written back as it was read.
#include "abi/results.h"
#include "require.h"
#include "tool/heap/profile.h"
#include "tool/results/log.h"

using namespace belay::tool;

namespace {

void checkProfile(llvm::Expected<HeapProfile> read) {
  const std::optional<HeapProfile> profile = llvm::expectedToOptional(std::move(read));
  if (!profile) return;
  const std::string json = encode(*profile);
  const std::optional<HeapProfile> again = llvm::expectedToOptional(parseProfile(json));
  require(again && again->peak == profile->peak && again->sites.size() == profile->sites.size(), "a profile is kept");
  for (const HeapSite& site : again->sites) {
    require(site.growth() == 0 || site.growth() <= std::ranges::max(site.history), "growth is within the history");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using belay::abi::LiveHeap;
  const llvm::StringRef input(reinterpret_cast<const char*>(data), size);
  llvm::consumeError(readLog(input, [input](const LogLine& line) {
    require(input.contains(line.body) && !line.body.contains('\n'), "a body is part of one line");
    return true;
  }));
  checkProfile(parseProfile(input));

  // The input stands for the counters, and then for the sites.
  std::string live(LiveHeap::kHeading);
  live.resize(sizeof(LiveHeap::heading));
  live += input.take_front(offsetof(LiveHeap, levels) - live.size());
  live.resize(offsetof(LiveHeap, step) + 1);
  live.resize(offsetof(LiveHeap, siteCount));
  live += input;
  live.resize(sizeof(LiveHeap));
  checkProfile(parseLiveHeap(live + input.str(), [](const std::string&, std::uint64_t) { return true; }));
  return 0;
}
