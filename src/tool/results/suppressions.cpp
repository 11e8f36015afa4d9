#include "tool/results/suppressions.h"

#include "tool/finding/place.h"
#include "tool/results/entry.h"

namespace belay::tool {
namespace {

using llvm::StringRef;

/// Whether the pattern's elements match all of the text's. A gap matches any run of them.
template <typename Pattern, typename Text, typename IsGap, typename Matches>
bool matchesWithGaps(const Pattern& pattern, const Text& text, IsGap isGap, Matches matches) {
  std::size_t next = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;  // where to go on from if the last gap takes one more
  for (std::size_t done = 0; done < text.size();) {
    if (next < pattern.size() && isGap(pattern[next])) {
      retry = {++next, done};
    } else if (next < pattern.size() && matches(pattern[next], text[done])) {
      ++next;
      ++done;
    } else if (retry) {
      next = retry->first;
      done = ++retry->second;
    } else {
      return false;
    }
  }
  return std::all_of(pattern.begin() + next, pattern.end(), isGap);
}

/// The end of a name will do, from any separator on.
bool matchesEnd(StringRef pattern, StringRef name, StringRef separator) {
  return matchesWildcards(pattern, name) || matchesWildcards(("*" + separator + pattern).str(), name);
}

bool matchesPath(StringRef pattern, StringRef path) {
  pattern.consume_front("./");
  return matchesEnd(pattern.ends_with("/") ? (pattern + "*").str() : pattern.str(), path, "/");
}

bool matchesFunction(StringRef pattern, const Frame& frame) {
  return matchesEnd(pattern, frame.function, "::") ||
         matchesEnd(pattern, StringRef(frame.function).split('<').first, "::");
}

bool hasChain(const Stack& stack, const std::vector<std::string>& chain) {
  std::vector<StringRef> pattern{"..."};
  llvm::append_range(pattern, chain);
  pattern.emplace_back("...");
  return matchesWithGaps(pattern, stack, [](StringRef part) { return part == "..."; }, matchesFunction);
}

/// From the innermost frame out to the user's.
bool runsIn(const Stack& stack, StringRef library) {
  return !stack.empty() && std::any_of(stack.data(), &placeOf(stack) + 1, [library](const Frame& frame) {
    return matchesPath(library, frame.module) || matchesPath((library + ".*").str(), frame.module);
  });
}

}  // namespace

bool matchesWildcards(StringRef pattern, StringRef text) {
  return matchesWithGaps(
      pattern, text, [](char letter) { return letter == '*'; },
      [](char wanted, char letter) { return wanted == '?' || wanted == letter; });
}

bool Suppression::matches(const Finding& finding) const {
  const auto matchesAt = [this](const Stack& frames) {
    const Frame& place = placeOf(frames);
    return (file.empty() || matchesPath(file, place.file.normalPath())) &&
           (function.empty() || matchesFunction(function, place)) && (library.empty() || runsIn(frames, library)) &&
           (stack.empty() || hasChain(frames, stack));
  };
  const bool hasAllocation = finding.kind == abi::Kind::Leak && finding.block && finding.block->allocated;
  return (kind.empty() || matchesWildcards(kind, abi::nameOf(finding.kind))) &&
         (matchesAt(finding.stack) || (hasAllocation && matchesAt(finding.block->allocated->stack))) &&
         (fingerprint.empty() || fingerprint == hexOf(lastingFingerprintOf(finding)));
}

}  // namespace belay::tool
