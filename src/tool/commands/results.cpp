// The commands that read results folders.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <cstdlib>

#include "abi/options.h"
#include "tool/commands/commands.h"
#include "tool/formats/formats.h"
#include "tool/text/glyphs.h"
#include "tool/wording/headline.h"

namespace belay::tool {
namespace {

using llvm::raw_ostream;
using llvm::StringRef;

constexpr std::size_t kHeapsOnPage = 20, kHeapsInText = 3;

[[noreturn]] void fail(const llvm::Twine& message) {
  const std::string text = printable(message.str());
  llvm::errs() << (StringRef(text).contains(": error: ") ? "" : "belay: error: ") << text << '\n';
  std::exit(kUsageError);
}

template <typename T>
T orFail(llvm::Expected<T> result) {
  if (!result) fail(llvm::toString(result.takeError()));
  return std::move(*result);
}

/// Where none is named, the output's name decides.
StringRef formatOf(const Request& request, llvm::ArrayRef<const char*> valid) {
  if (!request.format.empty()) return request.format;
  const StringRef suffix = llvm::sys::path::extension(request.output).substr(1);
  const StringRef format = suffix == "info" ? "lcov" : suffix;
  return llvm::is_contained(valid, format) ? format : "text";
}

void emit(const std::string& path, llvm::function_ref<void(raw_ostream&)> write,
          llvm::sys::fs::OpenFlags flags = llvm::sys::fs::OF_None) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error, flags);
  if (!error) {
    write(out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  if (error) fail("cannot write " + (path == "-" ? "to standard output" : path) + ": " + error.message());
}

void emitJson(const std::string& path, const auto& subject) {
  emit(path, [&](raw_ostream& out) {
    llvm::json::OStream json(out);
    json.object([&] { writeJson(subject, json); });
    out << '\n';
  });
}

Survey surveyOf(const Folders& folders, const Request& request) {
  Survey found = orFail(survey(folders, {request.config, request.baseline, request.sourceRoot}));
  if (!found.sightings.processes.empty()) return found;
  if (found.sightings.damagedFiles != 0) fail("none of the results could be read");
  llvm::errs() << "belay: warning: no checked process has written here; run with BELAY_OPTIONS=results=FOLDER\n";
  return found;
}

bool wantsColor(const raw_ostream& out) {
  const char* refusal = std::getenv("NO_COLOR");
  return out.is_displayed() && (refusal == nullptr || *refusal == 0);
}

const Fault& faultWith(StringRef id, const Survey& found) {
  const Fault* chosen = nullptr;
  for (const Fault& fault : found.faults) {
    if (!StringRef(hexOf(fault.fingerprint)).starts_with_insensitive(id.split('-').first)) continue;
    if (chosen != nullptr && chosen->fingerprint != fault.fingerprint)
      fail("several findings have ids that start with " + id);
    if (chosen == nullptr || fault.id() == id) chosen = &fault;
  }
  if (chosen == nullptr) fail("no finding has the id " + id + ", or it is suppressed already; belay report lists them");
  return *chosen;
}

}  // namespace

int reportFindings(const Request& request) {
  const Folders folders = orFail(Folders::open(request.folders));
  const Survey found = surveyOf(folders, request);
  const StringRef format = formatOf(request, kReportFormats);
  if (format == "text") emit(request.output, [&](raw_ostream& out) { printFindings(found, wantsColor(out), out); });
  if (format == "json") emitJson(request.output, found);
  if (format == "sarif") emit(request.output, [&](raw_ostream& out) { writeSarif(found, out); });
  if (format == "html") {
    emit(request.output, [&](raw_ostream& out) {
      writeHtml(found, readHeaps(folders, kHeapsOnPage), readCoverage(folders), "Findings", out);
    });
  }
  for (const Suppression& unused : found.unused) {
    llvm::errs() << printable(found.config) << ':' << unused.line
                 << ": note: this suppression no longer matches any finding\n";
  }
  if (request.output != "-") llvm::errs() << "belay: " << found.summary() << '\n';
  // Freeing a large survey would take as long as reading it.
  std::_Exit(found.newFaults() != 0 ? static_cast<int>(abi::Options().exitCode) : 0);
}

int showHeaps(const Request& request) {
  const Folders folders = orFail(Folders::open(request.folders));
  const StringRef format = formatOf(request, kHeapFormats);
  const std::size_t usual = format == "text" ? kHeapsInText : kHeapsOnPage;
  const Heaps heaps = readHeaps(folders, request.top != 0 ? request.top : usual, request.pid);
  if (heaps.largest.empty()) {
    fail("found no profile of a heap" + (request.pid != 0 ? " for process " + std::to_string(request.pid) : "") +
         "; a checked program writes one when it allocates under BELAY_OPTIONS=results=FOLDER");
  }
  if (format == "json") emitJson(request.output, heaps);
  if (format == "html") {
    const Survey found = surveyOf(folders, request);
    emit(request.output, [&](raw_ostream& out) { writeHtml(found, heaps, readCoverage(folders), "Heap", out); });
  }
  if (format != "text") return 0;
  emit(request.output, [&](raw_ostream& out) {
    llvm::interleave(heaps.largest, out, [&](const Heap& heap) { printHeap(heap, out); }, "\n\n");
    if (heaps.count > heaps.largest.size()) {
      out << "\nbelay: these are " << heaps.largest.size() << " of " << heaps.count
          << " processes; see --top and --pid\n";
    }
  });
  return 0;
}

int showCoverage(const Request& request) {
  const Folders folders = orFail(Folders::open(request.folders));
  const std::vector<CoveredFile> files = readCoverage(folders);
  if (files.empty())
    fail("found no coverage; compile and link with --belay-coverage, and run with BELAY_OPTIONS=results=FOLDER");
  const StringRef format = formatOf(request, kCoverageFormats);
  if (format == "text") emit(request.output, [&](raw_ostream& out) { printCoverage(files, out); });
  if (format == "lcov") emit(request.output, [&](raw_ostream& out) { writeLcov(files, out); });
  if (format == "json") emitJson(request.output, files);
  if (format == "html") {
    const Survey found = surveyOf(folders, request);
    emit(request.output,
         [&](raw_ostream& out) { writeHtml(found, readHeaps(folders, kHeapsOnPage), files, "Coverage", out); });
  }
  return 0;
}

int suppressFinding(const Request& request) {
  Request reading = request;
  if (!llvm::sys::fs::exists(reading.config)) reading.config.clear();
  const Survey found = surveyOf(orFail(Folders::open(request.folders)), reading);
  const Fault& fault = faultWith(request.id, found);
  const Finding& finding = fault.entry->finding;
  // The fingerprint has the function and the file's name. A longer path would not hold in every checkout.
  const std::string table =
      toToml({.kind = std::string(abi::nameOf(finding.kind)),
              .file = fault.isInRepository ? fault.path : llvm::sys::path::filename(fault.path).str(),
              .fingerprint = hexOf(fault.fingerprint),
              .reason = request.reason.empty() ? headlineOf(finding) : request.reason});
  const std::string path = request.config.empty() ? abi::kSettingsFile : request.config;
  if (auto check = parseConfig(table, "the suppression"); !check) fail(llvm::toString(check.takeError()));
  const bool isNew = !llvm::sys::fs::exists(path);
  if (!request.onlyPrints)
    emit(path, [&](raw_ostream& out) { out << (isNew ? "" : "\n") << table; }, llvm::sys::fs::OF_Append);
  emit("-", [&](raw_ostream& out) { out << table; });
  if (!request.onlyPrints) llvm::errs() << "belay: added that to " << printable(path) << '\n';
  return 0;
}

}  // namespace belay::tool
