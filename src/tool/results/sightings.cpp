#include "tool/results/sightings.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <mutex>
#include <unordered_map>

#include "abi/results.h"
#include "tool/finding/record.h"
#include "tool/results/log.h"
#include "tool/results/progress.h"
#include "tool/symbols/symbolizer.h"

namespace belay::tool {
namespace {

using llvm::StringRef;

struct Log {
  std::optional<Process> process;
  std::map<std::uint64_t, std::pair<std::uint64_t, std::uint64_t>> findings;  // by number: the way, and the count
  std::string damage;

  template <typename T>
  std::optional<T> unlessDamaged(llvm::Expected<T> result) {
    if (result) return std::move(*result);
    damage = llvm::toString(result.takeError());
    return std::nullopt;
  }
};

/// Most findings are seen by many processes. Only one of each is parsed: that of the first file, so that reports
/// repeat.
class Reader {
 public:
  Log read(const std::string& path, std::size_t index) {
    Log log;
    const auto file = log.unlessDamaged(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path, false, false, true)));
    if (!file) return log;
    llvm::Error damage = readLog((*file)->getBuffer(), [&](const LogLine& line) {
      take(line, index, log);
      return true;
    });
    if (damage) log.damage = llvm::toString(std::move(damage));
    if (!log.process && log.damage.empty()) log.damage = "it has been cut short";
    return log;
  }

  Entry& entryOfWay(std::uint64_t way) { return known_[way].second; }

 private:
  void take(const LogLine& line, std::size_t file, Log& log) {
    if (line.tag == "process") log.process = log.unlessDamaged(parseProcess(line.body));
    const auto [digits, rest] = line.body.split(' ');
    std::uint64_t number = 0;
    std::uint64_t value = 0;
    if (digits.getAsInteger(10, number)) return;
    if (const auto found = log.findings.find(number);
        line.tag == "count" && found != log.findings.end() && !rest.getAsInteger(10, value)) {
      found->second.second = std::max(found->second.second, value);
    } else if (line.tag == "finding" && !rest.split(' ').first.getAsInteger(16, value)) {
      if (isKnown(value, file) || keep(value, file, log.unlessDamaged(parseEntry(rest.split(' ').second)))) {
        log.findings[number] = {value, 1};
      }
    } else if (line.tag == "record") {
      value = llvm::xxh3_64bits(rest);
      if (keep(value, file, complete(log.unlessDamaged(parseRecord(rest))))) log.findings[number] = {value, 1};
    }
  }

  /// Does what the process could not have done for it.
  std::optional<Entry> complete(std::optional<Finding> finding) {
    if (!finding) return std::nullopt;
    const std::scoped_lock locked(mutex_);
    symbolizer_.symbolize(*finding);
    return entryOf(std::move(*finding));
  }

  bool isKnown(std::uint64_t way, std::size_t file) {
    const std::scoped_lock locked(mutex_);
    const auto found = known_.find(way);
    return found != known_.end() && found->second.first <= file;
  }

  bool keep(std::uint64_t way, std::size_t file, std::optional<Entry> entry) {
    if (!entry) return false;
    const std::scoped_lock locked(mutex_);
    const auto [found, isNew] = known_.try_emplace(way);
    if (isNew || file < found->second.first) found->second = {file, std::move(*entry)};
    return true;
  }

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::pair<std::size_t, Entry>> known_;
  Symbolizer symbolizer_;
};

}  // namespace

Sightings readSightings(const Folders& folders) {
  const std::vector<std::string> paths = folders.files(abi::kLogSuffix);
  std::vector<Log> logs(paths.size());
  Reader reader;
  Progress("reading processes", paths.size()).forEach([&](std::size_t index) {
    logs[index] = reader.read(paths[index], index);
  });

  Sightings sightings;
  std::unordered_map<std::uint64_t, std::size_t> byWay;
  std::vector<std::pair<std::uint64_t, std::vector<Hit>>> ways;
  for (const auto& [path, log] : llvm::zip_equal(paths, logs)) {
    if (!log.damage.empty()) {
      warnOf(path, llvm::createStringError(llvm::Twine(log.damage)));
      ++sightings.damagedFiles;
    }
    if (!log.process && log.findings.empty()) continue;
    for (const auto& [way, count] : llvm::make_second_range(log.findings)) {
      const auto [place, isNew] = byWay.try_emplace(way, ways.size());
      if (isNew) ways.push_back({way, {}});
      ways[place->second].second.push_back({static_cast<std::uint32_t>(sightings.processes.size()), count});
    }
    sightings.processes.push_back(log.process.value_or(Process{.host = "an unknown host", .command = path}));
  }
  sightings.all.reserve(ways.size());
  for (auto& [way, hits] : ways) sightings.all.push_back({std::move(reader.entryOfWay(way)), std::move(hits)});
  return sightings;
}

}  // namespace belay::tool
