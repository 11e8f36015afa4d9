#include "compiler/strict/checks.h"

#include <llvm/ADT/StringExtras.h>

namespace belay::compiler {

using namespace llvm;

std::string quoted(StringRef text, StringRef otherwise) {
  constexpr std::size_t kLongest = 100;
  SmallVector<StringRef> words;
  SplitString(text, words);
  const std::string line = join(words, " ");
  return line.empty() || (line.size() > kLongest && !otherwise.empty()) ? otherwise.str() : "`" + line + "`";
}

MarkedSite customSite(const CustomCheck& check, const Excerpt& expression, ArrayRef<std::string> texts,
                      Compilation& compilation) {
  MarkedSite site{.expression = expression, .check = &check};
  for (const auto [kept, text] : zip(site.texts, texts)) kept = compilation.strictFacts->texts.save(text);
  return site;
}

Constant* remarkOf(const Emission& emission, const Marker& marker) {
  const MarkedSite& site = marker.site(emission.compilation);
  return emission.descriptors.remark(marker.call().getDebugLoc(), site.expression, site.texts);
}

Value* provenanceOf(const Emission& emission, Provenances& provenances, Value* pointer) {
  Value* base = emission.origins.of(pointer).base;
  if (provenances.fixedSize(base)) return provenances.ofVariable(base);
  // Only markers may be left to use such a local, and then it has no record.
  const auto* local = dyn_cast<AllocaInst>(base);
  if (local != nullptr && emission.scopes.hasSurelyEnded(*local, *emission.code.GetInsertPoint())) {
    return emission.code.call(Entry::ended, emission.descriptors.variable(*local));
  }
  return provenances.record(base);
}

}  // namespace belay::compiler
