#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "tool/commands/commands.h"
#include "tool/explain/example.h"
#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

using abi::KindInfo;
using llvm::formatv;
using llvm::outs;
using llvm::StringRef;

std::string_view levelOf(const KindInfo& kind) { return abi::kLevelNames[llvm::to_underlying(kind.level)]; }

/// Each weakness in the format, which takes its number.
std::string weaknessesOf(const KindInfo& kind, const char* format) {
  std::vector<std::string> weaknesses;
  for (const StringRef number : llvm::split(kind.cwe, ' ')) weaknesses.push_back(formatv(format, number));
  return llvm::join(weaknesses, ", ");
}

void printIndented(StringRef heading, StringRef text) {
  outs() << '\n' << heading << "\n\n";
  for (const StringRef line : llvm::split(text.rtrim(), '\n')) outs() << (line.empty() ? "" : "    ") << line << '\n';
}

void printKind(const KindInfo& kind) {
  const Example example = exampleOf(kind.kind);
  outs() << formatv("{0}: {1}\n\nLevel:    {2}\nWeakness: {3}\nExample:  {4}\n", kind.name, kind.meaning, levelOf(kind),
                    weaknessesOf(kind, "CWE-{0}"), example.summary);
  for (const Example::File& file : example.files) printIndented(file.name + ":", file.text);
  printIndented("To see the finding:", example.command);
  printIndented("The fix:", example.fix);
}

void printSection(const KindInfo& kind) {
  const Example example = exampleOf(kind.kind);
  outs() << formatv("\n## {0}\n\n{1}{2}. Level `{3}`; {4}.\n\n{5}\n\n    {6}\n", kind.name,
                    llvm::toUpper(kind.meaning.front()), kind.meaning.substr(1), levelOf(kind),
                    weaknessesOf(kind, "[CWE-{0}](https://cwe.mitre.org/data/definitions/{0}.html)"), example.summary,
                    example.command);
  for (const auto& [name, text] : example.files) {
    outs() << formatv("\n```{0}\n// {1}\n{2}```\n", StringRef(name).rsplit('.').second, name, text);
  }
  outs() << "\nThe fix:\n\n```diff\n" << example.fix << "```\n";
}

}  // namespace

int listKinds() {
  for (const KindInfo& kind : abi::kKinds) {
    outs() << formatv("{0,-18} {1,-6} {2}\n", kind.name, levelOf(kind), kind.meaning);
  }
  outs() << "\n`belay explain KIND` shows a faulty program and its fix.\n";
  return 0;
}

int explainKind(const std::string& name) {
  StringRef bare = StringRef(name).ltrim('[').rtrim(']');
  bare.consume_front("belay:");
  if (const std::optional<abi::Kind> kind = abi::kindNamed(bare)) {
    printKind(abi::kKinds[llvm::to_underlying(*kind)]);
    return 0;
  }
  llvm::errs() << formatv(
      "belay: error: '{0}' is not a kind of finding; did you mean '{1}'? `belay explain` lists them\n", name,
      nearestName(bare, llvm::map_range(abi::kKinds, [](const KindInfo& kind) { return kind.name; })));
  return kUsageError;
}

int printKindsPage() {
  outs() << "<!-- Made by `belay internal-kinds-page` from src/abi/kinds.h and examples/kinds. -->\n"
         << "# Kinds of finding\n\n`belay explain KIND` prints the same for one kind.\n\n"
         << "| Kind | Lowest level | Meaning |\n|---|---|---|\n";
  for (const KindInfo& kind : abi::kKinds) {
    outs() << formatv("| [`{0}`](#{0}) | `{1}` | {2} |\n", kind.name, levelOf(kind), kind.meaning);
  }
  for (const KindInfo& kind : abi::kKinds) printSection(kind);
  return 0;
}

}  // namespace belay::tool
