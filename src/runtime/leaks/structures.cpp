#include "runtime/leaks/structures.h"

#include <ranges>
#include <tuple>
#include "runtime/findings/report.h"
#include "runtime/leaks/places.h"
#include "runtime/leaks/search.h"

namespace belay::runtime {
namespace {

using abi::Fate;

constexpr std::string_view kFateNames[] = {"unknown",     "overwritten", "scope",  "ignored",     "passed",
                                           "owner-freed", "dropped",     "thrown", "owner-freed", "jumped"};

constexpr std::uint64_t kLookBack = 256;

struct Structure {
  Block root;
  std::uint64_t stamp;
  Loss loss;
  bool isReachable;
};

/// A block in the order in which a structure's blocks are found.
struct Member {
  Record record;
  std::uint64_t finder;  ///< The index of the block that points to it.
};

std::uint64_t structureCount;
Structure* structures() { return table<Structure>(Table::Structures); }

/// Stamps of one event, and so blocks from one site that have none, are neighbours in this order.
auto orderOf(Record record, std::uint64_t now) {
  const std::uint64_t stamp = record[Lane::Stamp];
  const std::uint64_t age =
      stamp < abi::kClockTick ? UINT64_MAX : (now - roundDown(stamp, abi::kClockTick)) / abi::kClockTick;
  return std::tuple(age, static_cast<std::uint32_t>(stamp), Origin::of(record).trace, record.start());
}

/// The state of a walk through one structure, since a `Sink` has none of its own.
struct Walk {
  Member* members = table<Member>(Table::Pending);
  std::uint64_t count = 0, current = 0;
  std::optional<std::uint64_t> closesCycle;
  bool isFinal = false;
};
Walk* walk;

void addMembers(std::span<const std::uint64_t> offsets) {
  for (const std::uint64_t offset : offsets) {
    const std::optional<Record> record = liveBlockAt(kHeapSpace.start + offset);
    if (!record) continue;
    if (*record == walk->members[0].record) {
      if (walk->current != 0 && !walk->closesCycle) walk->closesCycle = walk->current;
      continue;
    }
    if (!walk->isFinal) dropRemark(*record, kRoot);
    if (walk->isFinal ? !hasRemark(*record, kUnclaimed) : testAndMark(record->start())) continue;
    if (walk->isFinal) dropRemark(*record, kUnclaimed);
    walk->members[walk->count++] = {*record, walk->current};
  }
}

Walk walkFrom(Record root, MemoryReader& reader, bool isFinal) {
  Walk state{.isFinal = isFinal};
  walk = &state;
  for (state.members[state.count++] = {root, 0}; state.current < state.count; ++state.current) {
    reader.readHeap(contentsOf(state.members[state.current].record));
  }
  walk = nullptr;
  return state;
}

std::optional<std::uint64_t> offsetOfPointer(Record holder, Record target) {
  const Range contents = contentsOf(holder);
  for (Address word = contents.start;
       word + 8 <= contents.end && (loadRelaxed(chunkOf(word).runtimeFlags) & kGuarded) == 0; word += 8) {
    if (liveBlockAt(*at<Address>(word)) == target) return word - contents.start;
  }
  return std::nullopt;
}

void describeCycle(const Walk& found, Loss& loss) {
  for (std::uint64_t index = *found.closesCycle; index != 0; index = found.members[index].finder) ++loss.cycleLength;
  std::uint64_t position = loss.cycleLength++;
  Record target = found.members[0].record;
  for (std::uint64_t index = *found.closesCycle;; index = found.members[index].finder, --position) {
    const Record holder = found.members[index].record;
    if (position < Loss::kLinks) loss.cycle[position] = {blockOf(holder.provenance()), offsetOfPointer(holder, target)};
    if (index == 0) break;
    target = holder;
  }
}

void addStructure(Record root, MemoryReader& reader) {
  dropRemark(root, kUnclaimed);
  const Walk found = walkFrom(root, reader, true);
  const std::uint64_t stamp = root[Lane::Stamp];
  const auto isAlike = [&](const Structure& other) {
    return static_cast<std::uint32_t>(other.stamp ^ stamp) == 0 &&
           (stamp != 0 || other.root.origin.trace == Origin::of(root).trace);
  };
  const auto recent =
      std::span(structures(), structureCount).last(std::min(structureCount, kLookBack)) | std::views::reverse;
  const auto alike = std::ranges::find_if(recent, isAlike);
  Structure* last = alike != recent.end() ? &*alike : &structures()[structureCount++];
  if (alike == recent.end()) {
    *last = {.root = blockOf(root.provenance()),
             .stamp = stamp,
             .loss = {.mayBeElsewhere = hasRemark(root, kHidden | kGivenAway)}};
    if (found.closesCycle) describeCycle(found, last->loss);
  } else if (std::exchange(last->stamp, stamp) != stamp || stamp == 0) {
    ++last->loss.repeats;
  }
  for (const Member& member : std::span(found.members, found.count)) {
    addRemark(member.record, kReported);
    ++last->loss.blocks;
    last->loss.bytes += contentsOf(member.record).size();
  }
}

void describeFate(Finding& finding, Loss& loss, std::uint64_t stamp) {
  Fate fate = abi::fateIn(stamp);
  std::uint32_t place = abi::placeIn(stamp);
  const abi::Loss* statement = nullptr;
  if (fate == Fate::Thrown) {
    statement = lossAt(throwAt(place).statement);
    place = throwAt(place).variable;
  }
  if (fate >= Fate::FreedAt) {
    finding.trace = TraceId{place};
  } else if (const abi::Loss* found = fate != Fate::Unknown ? lossAt(place) : nullptr) {
    finding.site = statement != nullptr && usersSite(&statement->site) != nullptr ? &statement->site : &found->site;
    loss.pointer = found->pointer.get();
    if (const char* callee = found->callee.get()) finding.callee = callee;
  } else {
    fate = Fate::Unknown;
  }
  finding.reason =
      fate == Fate::Unknown && !anyCodeTracksLosses ? "untracked" : kFateNames[static_cast<unsigned>(fate)];
  if (fate == Fate::Unknown) finding.trace = finding.block.origin.traceId();
}

}  // namespace

void gatherStructures(std::span<Record> lost, MemoryReader& reader, bool onlySuspects) {
  // The first of a cycle to be walked from becomes its root, so that must be the one that was held last.
  const std::uint64_t now = latestClock();
  std::ranges::sort(lost, {}, [now](Record record) { return orderOf(record, now); });
  reader.retarget(MemoryReader::Search::Live, addMembers);
  for (const Record record : lost) {
    addRemark(record, kUnclaimed);
    if (testAndMark(record.start())) continue;
    addRemark(record, kRoot);
    walkFrom(record, reader, false);
  }
  for (const Record record : lost) {
    if (hasRemark(record, kRoot) && (!onlySuspects || hasRemark(record, kSuspect))) addStructure(record, reader);
  }
  for (const Record record : lost) dropRemark(record, LeakRemark{kRoot | kUnclaimed});
}

void gatherReachable() {
  auto* blocks = table<Record>(Table::Lost);
  std::uint64_t count = 0;
  forEachLiveBlock([&](Record record) {
    if (!hasRemark(record, kReported | kIgnored) && !isInherited(record)) blocks[count++] = record;
  });
  std::ranges::sort(std::span(blocks, count), {}, [](Record record) { return Origin::of(record).trace; });
  for (std::uint64_t index = 0; index < count; ++index) {
    if (index == 0 || Origin::of(blocks[index]).trace != Origin::of(blocks[index - 1]).trace) {
      structures()[structureCount++] = {.root = blockOf(blocks[index].provenance()), .isReachable = true};
    }
    Loss& loss = structures()[structureCount - 1].loss;
    ++loss.blocks;
    loss.bytes += contentsOf(blocks[index]).size();
  }
}

std::uint64_t reportGathered() {
  std::uint64_t blocks = 0;
  const std::span gathered(structures(), std::exchange(structureCount, 0));
  // In the order in which they were lost.
  for (Structure& structure : std::views::reverse(gathered)) {
    Finding finding{.kind = Kind::Leak,
                    .block = structure.root,
                    .loss = &structure.loss,
                    .trace = TraceId::None,
                    .isNote = structure.isReachable};
    describeFate(finding, structure.loss, structure.stamp);
    if (structure.isReachable) finding.reason = "reachable";
    report(finding);
    blocks += structure.isReachable ? 0 : structure.loss.blocks;
  }
  return blocks;
}

}  // namespace belay::runtime
