// SARIF 2.1.0, with what code-scanning services ask for: rules, relative paths and fingerprints.
#include <llvm/ADT/StringExtras.h>

#include "tool/finding/place.h"
#include "tool/formats/formats.h"
#include "tool/results/progress.h"
#include "tool/text/short_stack.h"
#include "tool/wording/headline.h"
#include "tool/wording/history.h"

namespace belay::tool {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

/// Single braces would be placeholders.
Object message(StringRef text) {
  std::string doubled;
  for (const char letter : text) doubled.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  return Object{{"text", asText(doubled)}};
}

Object artifact(StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (const char byte : path) {
    uri += llvm::isAlnum(byte) || StringRef("/-._~").contains(byte) ? std::string{byte} : "%" + llvm::toHex({&byte, 1});
  }
  Object location{{"uri", uri}};
  if (!path.starts_with("/")) location["uriBaseId"] = "%SRCROOT%";
  return location;
}

std::size_t codePointsIn(StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  return llvm::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

/// A column counts characters, which takes the line's text.
Object region(const Entry& entry, const Frame& frame) {
  Object region{{"startLine", frame.line}};
  const Snippet* snippet = snippetAt(entry.sources, frame);
  if (snippet == nullptr || frame.column == 0) return region;
  const StringRef line = snippet->lines[frame.line - snippet->first];
  const std::size_t start = codePointsIn(line.take_front(frame.column - 1)) + 1;
  region["startColumn"] = start;
  if (!frame.text.empty() && line.substr(frame.column - 1).starts_with(frame.text)) {
    region["endColumn"] = start + codePointsIn(frame.text);
    region["snippet"] = Object{{"text", asText(frame.text)}};
  }
  return region;
}

Object location(const Entry& entry, const Frame& frame) {
  Object location;
  if (frame.hasLine()) {
    location["physicalLocation"] =
        Object{{"artifactLocation", artifact(entry.pathOf(frame))}, {"region", region(entry, frame)}};
  } else if (!frame.module.empty()) {
    location["physicalLocation"] =
        Object{{"artifactLocation", artifact(frame.module)},
               {"address", Object{{"relativeAddress", static_cast<std::int64_t>(frame.offset)}}}};
  }
  if (!frame.function.empty()) {
    location["logicalLocations"] = Array{Object{{"fullyQualifiedName", asText(frame.function)}, {"kind", "function"}}};
  }
  return location;
}

Object stack(const Entry& entry, const Stack& frames, StringRef what) {
  Array list;
  for (const Frame& frame : withoutStartUp(frames)) list.push_back(Object{{"location", location(entry, frame)}});
  return Object{{"message", message(what)}, {"frames", std::move(list)}};
}

Object result(const Survey& survey, const Fault& fault) {
  const Entry& entry = *fault.entry;
  const Finding& finding = entry.finding;
  const std::string headline = headlineOf(finding);
  Array related;
  Array stacks{stack(entry, finding.stack, headline)};
  for (const Step& step : historyOf(finding)) {
    Object place = location(entry, step.place);
    place["id"] = related.size() + 1;
    place["message"] = message(step.what);
    related.push_back(std::move(place));
    if (!step.stack.empty()) stacks.push_back(stack(entry, step.stack, step.what));
  }
  Array processes;
  for (const std::uint32_t process : llvm::ArrayRef(fault.processes).take_front(20)) {
    processes.push_back(asText(survey.sightings.processes[process].name()));
  }
  Object result;
  result["ruleId"] = StringRef(abi::nameOf(finding.kind));
  result["ruleIndex"] = static_cast<int>(finding.kind);
  result["level"] = "error";
  result["message"] = message(headline);
  result["locations"] = Array{location(entry, placeOf(finding.stack))};
  result["relatedLocations"] = std::move(related);
  result["stacks"] = std::move(stacks);
  result["partialFingerprints"] = Object{{"belayFingerprint/v1", fault.id()}};
  result["occurrenceCount"] = std::max<std::uint64_t>(fault.count, 1);
  result["properties"] = Object{{"processCount", fault.processes.size()}, {"processes", std::move(processes)}};
  if (survey.fixed) result["baselineState"] = fault.isInBaseline ? "unchanged" : "new";
  return result;
}

Object driver() {
  Array rules;
  for (const abi::KindInfo& kind : abi::kKinds) {
    Array tags{"security"};
    for (const StringRef number : llvm::split(kind.cwe, ' ')) tags.push_back(("external/cwe/cwe-" + number).str());
    rules.push_back(Object{
        {"id", StringRef(kind.name)},
        {"shortDescription", message(kind.meaning)},
        {"fullDescription", message(kind.meaning)},
        {"help", message(("`belay explain " + StringRef(kind.name) + "` shows a faulty program and its fix.").str())},
        {"defaultConfiguration", Object{{"level", "error"}}},
        {"properties", Object{{"tags", std::move(tags)}, {"precision", "very-high"}}}});
  }
  return Object{{"name", "Belay"}, {"semanticVersion", BELAY_VERSION}, {"rules", std::move(rules)}};
}

}  // namespace

void writeSarif(const Survey& survey, llvm::raw_ostream& out) {
  llvm::json::OStream json(out);
  Progress progress("writing findings", survey.faults.size());
  const auto writeRun = [&] {
    json.attribute("tool", Object{{"driver", driver()}});
    json.attribute("columnKind", "unicodeCodePoints");
    json.attributeArray("results", [&] {
      for (const auto& [index, fault] : llvm::enumerate(survey.faults)) {
        progress.show(index);
        json.value(result(survey, fault));
      }
    });
  };
  json.object([&] {
    json.attribute("$schema",
                   "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] { json.object(writeRun); });
  });
  out << '\n';
}

}  // namespace belay::tool
