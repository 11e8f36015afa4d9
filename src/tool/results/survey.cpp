#include "tool/results/survey.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include "abi/options.h"

#include "tool/finding/place.h"
#include "tool/results/progress.h"
#include "tool/results/repository.h"
#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

void moveRoots(Sightings& sightings, const std::string& sourceRoot) {
  const std::string root = absolutePath(sourceRoot);
  for (Sighting& sighting : sightings.all) {
    const std::string path = root.empty() ? "" : placeOf(sighting.entry.finding.stack).file.normalPath();
    if (relativeTo(root, path) != path) sighting.entry.root = root;
  }
}

/// The parser recurses.
bool isTooDeep(llvm::StringRef json) {
  constexpr int kDeepest = 100;
  int depth = 0;
  bool isInString = false;
  for (std::size_t index = 0; index < json.size() && depth <= kDeepest; ++index) {
    const char byte = json[index];
    if (byte == '\\') ++index;
    if (byte == '"') isInString = !isInString;
    if (!isInString && (byte == '[' || byte == '{')) ++depth;
    if (!isInString && (byte == ']' || byte == '}')) --depth;
  }
  return depth > kDeepest;
}

llvm::Expected<std::vector<Identity>> identitiesInReport(llvm::StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  if (isTooDeep(text)) return llvm::createStringError("it is nested more deeply than any report");
  llvm::Expected<llvm::json::Value> report = llvm::json::parse(text);
  if (!report) return report.takeError();
  const llvm::json::Object* top = report->getAsObject();
  if (top == nullptr || top->getInteger("belay_report") != 1 || top->getArray("findings") == nullptr) {
    return llvm::createStringError("it is not from this version of belay report --format json");
  }
  std::vector<Identity> identities;
  for (const llvm::json::Value& finding : *top->getArray("findings")) {
    Identity& identity = identities.emplace_back();
    const llvm::json::Object* members = finding.getAsObject();
    if (members == nullptr || members->getString("fingerprint").value_or("").getAsInteger(16, identity.fingerprint)) {
      return llvm::createStringError("a finding has no fingerprint");
    }
    identity.path = members->getString("file").value_or("");
    identity.line = members->getInteger("line").value_or(0);
    identity.isInRepository = members->getBoolean("in_repository").value_or(false);
  }
  return identities;
}

llvm::Expected<std::vector<Identity>> readBaseline(const SurveyRequest& request) {
  if (!llvm::sys::fs::is_directory(request.baseline)) {
    const auto file = llvm::MemoryBuffer::getFile(request.baseline);
    if (!file) return llvm::errorCodeToError(file.getError());
    return identitiesInReport((*file)->getBuffer());
  }
  llvm::Expected<Folders> folders = Folders::open(request.baseline);
  if (!folders) return folders.takeError();
  Sightings sightings = readSightings(*folders);
  moveRoots(sightings, request.sourceRoot);
  const std::vector<Fault> faults =
      mergeSightings(llvm::to_vector_of<const Sighting*>(llvm::make_pointer_range(sightings.all)));
  return std::vector<Identity>(faults.begin(), faults.end());
}

void applySuppressions(Survey& result, const std::vector<Suppression>& suppressions) {
  const std::vector<Sighting>& all = result.sightings.all;
  std::vector<std::atomic<bool>> used(suppressions.size());
  std::vector<std::uint8_t> hidden(all.size());
  Progress("applying suppressions", all.size()).forEach([&](std::size_t index) {
    hidden[index] = all[index].entry.wasSuppressed ? 1 : 0;
    for (const auto& [suppression, isUsed] : llvm::zip_equal(suppressions, used)) {
      if (!suppression.matches(all[index].entry.finding)) continue;
      hidden[index] = 1;
      isUsed = true;
    }
  });
  std::vector<const Sighting*> sorted[2];
  for (const auto& [sighting, isHidden] : llvm::zip_equal(all, hidden)) sorted[isHidden].push_back(&sighting);
  result.faults = mergeSightings(sorted[0]);
  result.suppressed = mergeSightings(sorted[1]).size();
  for (const auto& [suppression, isUsed] : llvm::zip_equal(suppressions, used)) {
    if (!isUsed) result.unused.push_back(suppression);
  }
}

}  // namespace

std::size_t Survey::newFaults() const { return std::ranges::count(faults, false, &Fault::isInBaseline); }

std::string Survey::summary() const {
  const std::size_t processes = sightings.processes.size();
  std::string text = counted(newFaults(), fixed ? "new finding" : "finding") + " in " + std::to_string(processes) +
                     (processes == 1 ? " process" : " processes");
  std::size_t byKind[abi::kKinds.size()] = {};
  for (const Fault& fault : faults)
    byKind[llvm::to_underlying(fault.entry->finding.kind)] += fault.isInBaseline ? 0 : 1;
  const char* separator = ": ";
  for (const auto& [kind, count] : llvm::zip_equal(abi::kKinds, byKind)) {
    if (count != 0) text += std::exchange(separator, ", ") + std::to_string(count) + " " + std::string(kind.name);
  }
  for (const auto& [count, what] : {std::pair{faults.size() - newFaults(), " in the baseline"},
                                    {fixed.value_or(0), " of the baseline's no longer seen"},
                                    {suppressed, " suppressed"}}) {
    if (count != 0) text += "; " + std::to_string(count) + what;
  }
  return sightings.damagedFiles != 0 ? text + "; " + counted(sightings.damagedFiles, "damaged file") : text;
}

llvm::Expected<Survey> survey(const Folders& folders, const SurveyRequest& request) {
  Survey result{.config = request.config.empty() ? abi::kSettingsFile : request.config};
  Config config;
  if (!request.config.empty() || llvm::sys::fs::exists(result.config)) {
    if (auto error = readConfig(result.config).moveInto(config)) return error;
  }
  std::vector<Identity> known;
  if (auto error = request.baseline.empty() ? llvm::Error::success() : readBaseline(request).moveInto(known)) {
    return llvm::createStringError("cannot read the baseline " + request.baseline + ": " +
                                   llvm::toString(std::move(error)));
  }
  result.sightings = readSightings(folders);
  moveRoots(result.sightings, request.sourceRoot);
  applySuppressions(result, config.suppressions);
  if (!request.baseline.empty()) result.fixed = markKnown(result.faults, known);
  return result;
}

}  // namespace belay::tool
