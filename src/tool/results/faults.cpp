#include "tool/results/faults.h"

#include <unordered_map>

#include "tool/finding/place.h"
#include "tool/results/progress.h"

namespace belay::tool {
namespace {

struct Placed : Identity {
  const Sighting* sighting = nullptr;
  std::uint64_t edition = 0;  // of its source file
  std::uint64_t related = 0;  // the line of its second place
  std::uint32_t rank = 0;     // among the places in that edition that have its fingerprint
};

Placed place(const Sighting& sighting) {
  const Entry& entry = sighting.entry;
  const Frame& frame = placeOf(entry.finding.stack);
  const Snippet* source = snippetAt(entry.sources, frame);
  return {{lastingFingerprintOf(entry.finding), entry.pathOf(frame), frame.line, entry.isInRepository},
          &sighting,
          source != nullptr ? source->fileHash : 0,
          entry.finding.related ? entry.finding.related->line : 0};
}

/// Outside a repository, only its contents tell that a file is the same as one in another place.
void unifyPaths(std::vector<Placed>& all) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> paths;
  for (const bool isInRepository : {true, false}) {
    for (Placed& placed : all) {
      if (placed.isInRepository != isInRepository || placed.edition == 0) continue;
      const std::string& first = paths.try_emplace({placed.fingerprint, placed.edition}, placed.path).first->second;
      if (!isInRepository) placed.path = first;
    }
  }
}

void rank(std::vector<Placed>& all) {
  const auto fileOf = [](const Placed& placed) { return std::tie(placed.fingerprint, placed.path, placed.edition); };
  const auto placeIn = [](const Placed& placed) { return std::tie(placed.line, placed.related); };
  std::ranges::stable_sort(all, {},
                           [&](const Placed& placed) { return std::tuple_cat(fileOf(placed), placeIn(placed)); });
  for (std::size_t index = 1; index < all.size(); ++index) {
    const Placed& before = all[index - 1];
    if (fileOf(before) == fileOf(all[index]))
      all[index].rank = before.rank + (placeIn(before) != placeIn(all[index]) ? 1 : 0);
  }
}

}  // namespace

std::string Fault::id() const { return hexOf(fingerprint) + (ordinal > 1 ? "-" + std::to_string(ordinal) : ""); }

std::vector<Fault> mergeSightings(llvm::ArrayRef<const Sighting*> sightings) {
  std::vector<Placed> all(sightings.size());
  Progress("merging findings", all.size()).forEach([&](std::size_t index) { all[index] = place(*sightings[index]); });
  unifyPaths(all);
  rank(all);
  const auto faultOf = [](const Placed& placed) { return std::tie(placed.fingerprint, placed.path, placed.rank); };
  std::ranges::stable_sort(all, {}, faultOf);

  std::vector<Fault> faults;
  for (const Placed& placed : all) {
    if (faults.empty() || faultOf(placed) != faultOf((&placed)[-1])) {
      const bool isTwin = !faults.empty() && faults.back().fingerprint == placed.fingerprint;
      faults.push_back({Identity(placed), &placed.sighting->entry, isTwin ? faults.back().ordinal + 1 : 1});
    }
    for (const Hit& hit : placed.sighting->hits) {
      faults.back().count += hit.count;
      faults.back().processes.push_back(hit.process);
    }
  }
  for (Fault& fault : faults) {
    std::ranges::sort(fault.processes);
    fault.processes.erase(llvm::unique(fault.processes), fault.processes.end());
  }
  std::ranges::stable_sort(faults, {}, [](const Fault& fault) { return std::tie(fault.path, fault.line); });
  return faults;
}

std::size_t markKnown(std::vector<Fault>& faults, llvm::ArrayRef<Identity> known) {
  std::unordered_map<std::uint64_t, std::vector<const Identity*>> unused;
  for (const Identity& old : known) unused[old.fingerprint].push_back(&old);
  std::size_t left = known.size();
  // The surest matches are made first.
  for (const auto matches : std::initializer_list<bool (*)(const Identity&, const Identity&)>{
           [](const Identity& old, const Identity& now) { return old.path == now.path && old.line == now.line; },
           [](const Identity& old, const Identity& now) { return old.path == now.path; },
           [](const Identity& old, const Identity& now) { return !old.isInRepository || !now.isInRepository; }}) {
    for (Fault& fault : faults) {
      std::vector<const Identity*>& candidates = unused[fault.fingerprint];
      const auto match = llvm::find_if(candidates, [&](const Identity* old) { return matches(*old, fault); });
      if (fault.isInBaseline || match == candidates.end()) continue;
      fault.isInBaseline = true;
      candidates.erase(match);
      --left;
    }
  }
  return left;
}

}  // namespace belay::tool
