// SARIF 2.1.0, with what code-scanning services ask for: rules, relative paths and fingerprints.
#include <llvm/ADT/StringExtras.h>

#include "tool/finding/place.h"
#include "tool/formats/formats.h"
#include "tool/formats/json_lists.h"
#include "tool/text/short_stack.h"
#include "tool/wording/headline.h"
#include "tool/wording/history.h"

namespace belay::tool {
namespace {

using llvm::StringRef;
using llvm::json::OStream;

/// Single braces would be placeholders.
void writeMessage(OStream& json, StringRef name, StringRef text) {
  std::string doubled;
  for (const char letter : text) doubled.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  json.attributeObject(name, [&] { json.attribute("text", asText(doubled)); });
}

void writeArtifact(OStream& json, StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (const char byte : path) {
    if (llvm::isAlnum(byte) || StringRef("/-._~").contains(byte)) {
      uri += byte;
    } else {
      uri += "%" + llvm::toHex({&byte, 1});
    }
  }
  json.attributeObject("artifactLocation", [&] {
    json.attribute("uri", StringRef(uri));
    if (!path.starts_with("/")) json.attribute("uriBaseId", "%SRCROOT%");
  });
}

std::size_t codePointsIn(StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  return llvm::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

/// A column counts characters, which takes the line's text.
void writeRegion(OStream& json, const Entry& entry, const Frame& frame) {
  json.attribute("startLine", frame.line);
  const Snippet* snippet = snippetAt(entry.sources, frame);
  if (snippet == nullptr || frame.column == 0) return;
  const StringRef line = snippet->lines[frame.line - snippet->first];
  const std::size_t start = codePointsIn(line.take_front(frame.column - 1)) + 1;
  json.attribute("startColumn", start);
  if (frame.text.empty() || !line.substr(frame.column - 1).starts_with(frame.text)) return;
  json.attribute("endColumn", start + codePointsIn(frame.text));
  json.attributeObject("snippet", [&] { json.attribute("text", asText(frame.text)); });
}

void writeLocation(OStream& json, const Entry& entry, const Frame& frame) {
  if (frame.hasLine()) {
    json.attributeObject("physicalLocation", [&] {
      writeArtifact(json, entry.pathOf(frame));
      json.attributeObject("region", [&] { writeRegion(json, entry, frame); });
    });
  } else if (!frame.module.empty()) {
    json.attributeObject("physicalLocation", [&] {
      writeArtifact(json, frame.module);
      json.attributeObject("address", [&] { json.attribute("relativeAddress", frame.offset); });
    });
  }
  if (frame.function.empty()) return;
  writeList(json, "logicalLocations", llvm::ArrayRef(frame.function), [&](const std::string& function) {
    json.attribute("fullyQualifiedName", asText(function));
    json.attribute("kind", "function");
  });
}

void writeStack(OStream& json, const Entry& entry, const Stack& frames, StringRef what) {
  json.object([&] {
    writeMessage(json, "message", what);
    writeList(json, "frames", withoutStartUp(frames), [&](const Frame& frame) {
      json.attributeObject("location", [&] { writeLocation(json, entry, frame); });
    });
  });
}

void writeResult(OStream& json, const Survey& survey, const Fault& fault) {
  const Entry& entry = *fault.entry;
  const Finding& finding = entry.finding;
  const std::string headline = headlineOf(finding);
  const std::vector<Step> history = historyOf(finding);
  json.attribute("ruleId", StringRef(abi::nameOf(finding.kind)));
  json.attribute("ruleIndex", static_cast<int>(finding.kind));
  json.attribute("level", "error");
  writeMessage(json, "message", headline);
  writeList(json, "locations", llvm::ArrayRef(placeOf(finding.stack)),
            [&](const Frame& place) { writeLocation(json, entry, place); });
  writeList(json, "relatedLocations", history, [&](const Step& step) {
    json.attribute("id", &step - history.data() + 1);
    writeMessage(json, "message", step.what);
    writeLocation(json, entry, step.place);
  });
  json.attributeArray("stacks", [&] {
    writeStack(json, entry, finding.stack, headline);
    for (const Step& step : history) {
      if (!step.stack.empty()) writeStack(json, entry, step.stack, step.what);
    }
  });
  json.attributeObject("partialFingerprints", [&] { json.attribute("belayFingerprint/v1", fault.id()); });
  json.attribute("occurrenceCount", std::max<std::uint64_t>(fault.count, 1));
  json.attributeObject("properties", [&] {
    json.attribute("processCount", fault.processes.size());
    writeValues(json, "processes",
                llvm::map_range(llvm::ArrayRef(fault.processes).take_front(20),
                                [&](std::uint32_t process) { return survey.sightings.processes[process].name(); }));
  });
  if (survey.fixed) json.attribute("baselineState", fault.isInBaseline ? "unchanged" : "new");
}

void writeDriver(OStream& json) {
  json.attribute("name", "Belay");
  json.attribute("semanticVersion", BELAY_VERSION);
  writeList(json, "rules", abi::kKinds, [&](const abi::KindInfo& kind) {
    std::vector<std::string> tags{"security"};
    for (const StringRef number : llvm::split(kind.cwe, ' ')) tags.push_back(("external/cwe/cwe-" + number).str());
    json.attribute("id", StringRef(kind.name));
    writeMessage(json, "shortDescription", kind.meaning);
    writeMessage(json, "fullDescription", kind.meaning);
    writeMessage(json, "help",
                 ("`belay explain " + StringRef(kind.name) + "` shows a faulty program and its fix.").str());
    json.attribute("defaultConfiguration", llvm::json::Object{{"level", "error"}});
    json.attribute("properties", llvm::json::Object{{"tags", tags}, {"precision", "very-high"}});
  });
}

}  // namespace

void writeSarif(const Survey& survey, llvm::raw_ostream& out) {
  OStream json(out);
  const auto writeRun = [&] {
    json.attributeObject("tool", [&] { json.attributeObject("driver", [&] { writeDriver(json); }); });
    json.attribute("columnKind", "unicodeCodePoints");
    writeFaults(json, "results", survey, [&](OStream& own, const Fault& fault) { writeResult(own, survey, fault); });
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
