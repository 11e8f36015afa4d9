// The JSON that users read, which is also the data of the page; see docs/reports.md.
#include "tool/finding/geometry.h"
#include "tool/finding/place.h"
#include "tool/finding/record.h"
#include "tool/formats/formats.h"
#include "tool/formats/json_lists.h"
#include "tool/text/excerpt.h"
#include "tool/text/short_stack.h"
#include "tool/wording/details.h"
#include "tool/wording/headline.h"
#include "tool/wording/history.h"
#include "tool/wording/leaks.h"

namespace belay::tool {
namespace {

using llvm::StringRef;
using llvm::json::OStream;

void writePlace(OStream& json, const Entry& entry, const Frame& frame) {
  json.attribute("function", asText(frame.function));
  if (frame.hasLine()) {
    json.attribute("file", asText(entry.pathOf(frame)));
    json.attribute("line", frame.line);
    json.attribute("column", frame.column);
  } else {
    json.attribute("location", asText(frame.location()));
  }
  if (frame.origin != Origin::User) json.attribute("library", true);
}

void writeStack(OStream& json, const Entry& entry, const Stack& stack) {
  writeList(json, "stack", withoutStartUp(stack), [&](const Frame& frame) { writePlace(json, entry, frame); });
}

void writeSource(OStream& json, const Entry& entry, const Frame& place) {
  const Snippet* snippet = snippetAt(entry.sources, place);
  if (snippet == nullptr) return;
  const llvm::ArrayRef<std::string> lines = snippet->lines;
  const std::size_t index = place.line - snippet->first;
  json.attributeObject("source", [&] {
    writeValues(json, "before", lines.take_front(index));
    writeValues(json, "line", partsOf(lines[index], place));
    writeValues(json, "after", lines.drop_front(index + 1));
  });
}

void writeProcess(OStream& json, const Process& process) {
  json.attribute("command", asText(process.command));
  json.attribute("pid", process.pid);
  json.attribute("host", asText(process.host));
}

void writeDetails(OStream& json, const Finding& finding) {
  json.attributeObject("details", [&] {
    const auto [event, cycle, block, advice] = detailsOf(finding);
    for (const auto& [label, lines] : {event, cycle, block, advice}) {
      if (!lines.empty()) writeValues(json, label, lines);
    }
  });
  const std::optional<Geometry> geometry = geometryOf(finding);
  if (!geometry || finding.kind == abi::Kind::Leak) return;
  json.attributeObject("offsets", [&] {
    for (const auto& [name, span] :
         {std::pair{"block", geometry->block}, {"member", geometry->member}, {"access", geometry->access}}) {
      if (span) writeValues(json, name, std::array{span->begin, span->end});
    }
    json.attribute("operation", nameOf(finding.operation));
  });
}

void writeFault(OStream& json, const Fault& fault, llvm::ArrayRef<Process> processes, std::size_t mostProcesses) {
  const Entry& entry = *fault.entry;
  const Finding& finding = entry.finding;
  json.attribute("id", fault.id());
  json.attribute("fingerprint", hexOf(fault.fingerprint));
  json.attribute("kind", StringRef(abi::nameOf(finding.kind)));
  json.attribute("message", asText(headlineOf(finding)));
  writePlace(json, entry, placeOf(finding.stack));
  json.attribute("in_repository", fault.isInRepository);
  json.attribute("in_baseline", fault.isInBaseline);
  json.attribute("count", fault.count);
  json.attribute("process_count", fault.processes.size());
  writeList(json, "processes", llvm::ArrayRef(fault.processes).take_front(mostProcesses),
            [&](std::uint32_t process) { writeProcess(json, processes[process]); });
  writeSource(json, entry, placeOf(finding.stack));
  writeDetails(json, finding);
  writeStack(json, entry, finding.stack);
  writeList(json, "history", historyOf(finding), [&](const Step& step) {
    json.attribute("what", asText(step.what));
    writePlace(json, entry, step.place);
    writeSource(json, entry, step.place);
    writeStack(json, entry, step.stack);
  });
}

void writeFlame(OStream& json, const Flame& flame) {
  json.attribute("name", asText(flame.name));
  json.attribute("place", asText(flame.place));
  json.attribute("bytes", flame.bytes);
  writeList(json, "callees", flame.callees, [&](const Flame& callee) { writeFlame(json, callee); });
}

void writeHeap(OStream& json, const Heap& heap) {
  const HeapProfile& profile = heap.profile;
  writeProcess(json, heap.process);
  json.attribute("state", heap.state);
  json.attribute("live_bytes", profile.bytes);
  json.attribute("peak_bytes", profile.peak);
  json.attribute("peak_step", profile.peakStep);
  json.attribute("step_nanoseconds", profile.stepNanoseconds);
  writeValues(json, "levels", profile.levels);
  writeValues(json, "sizes", profile.sizes);
  json.attributeObject("peak", [&] { writeFlame(json, heap.flameAtPeak()); });
  writeList(json, "growing", heap.growing(), [&](const HeapSite* site) {
    json.attribute("growth", site->growth());
    json.attribute("bytes", site->bytes);
    json.attribute("blocks", site->blocks);
    writeValues(json, "history", site->history);
    writeValues(json, "stack", shortStack(heap.stackOf(*site), 8));
  });
}

}  // namespace

void writeJson(const Survey& survey, OStream& json, std::size_t mostProcesses) {
  json.attribute("belay_report", 1);
  json.attribute("summary", survey.summary());
  json.attribute("process_count", survey.sightings.processes.size());
  json.attribute("suppressed", survey.suppressed);
  json.attribute("damaged_files", survey.sightings.damagedFiles);
  json.attribute("has_baseline", survey.fixed.has_value());
  writeList(json, "unused_suppressions", survey.unused, [&](const Suppression& unused) {
    json.attribute("file", asText(survey.config));
    json.attribute("line", unused.line);
  });
  writeFaults(json, "findings", survey, [&](OStream& own, const Fault& fault) {
    writeFault(own, fault, survey.sightings.processes, mostProcesses);
  });
}

void writeJson(const Heaps& heaps, OStream& json) {
  json.attribute("heap_count", heaps.count);
  writeList(json, "heaps", heaps.largest, [&](const Heap& heap) { writeHeap(json, heap); });
}

void writeJson(llvm::ArrayRef<CoveredFile> files, OStream& json) {
  writeList(json, "coverage", files, [&](const CoveredFile& file) {
    json.attribute("file", asText(file.name));
    writeValues(json, "lines", llvm::make_first_range(file.lines));
    writeValues(json, "counts", llvm::make_second_range(file.lines));
    writeValues(json, "source", linesOf(file.text, 1, UINT32_MAX));
  });
}

}  // namespace belay::tool
