#include "tool/wording/history.h"

#include "tool/finding/place.h"
#include "tool/wording/leaks.h"
#include "tool/wording/phrases.h"

namespace belay::tool {
namespace {

void addEvent(std::vector<Step>& steps, const std::optional<Event>& event, std::string what, std::uint64_t thread) {
  if (!event || event->stack.empty()) return;
  if (event->thread != 0 && event->thread != std::max<std::uint64_t>(thread, 1)) {
    what += ", in " + threadName(event->thread);
  }
  steps.push_back({.what = std::move(what), .place = placeOf(event->stack), .stack = event->stack});
}

void addDeclaration(std::vector<Step>& steps, const Block& block, const Frame& declared, abi::Kind kind) {
  const bool isVariable =
      block.storage != Storage::Temporary && block.storage != Storage::Alloca && block.storage < Storage::Literal;
  const std::string name = isVariable && !declared.text.empty() ? code(declared.text) : "the block";
  steps.push_back(
      {.what = name + (isVariable ? " is declared here" : " is made here"), .place = declared, .stack = {}});
  if (kind != abi::Kind::UseAfterScope || block.scopeEndLine == 0) return;

  Frame end = declared;
  end.line = block.scopeEndLine;
  end.column = 0;
  end.text.clear();
  const std::string what = block.storage == Storage::Temporary ? "its life ends here" : "its scope ends here";
  steps.push_back({.what = what, .place = end, .stack = {}});
}

void addHistory(std::vector<Step>& steps, const Finding& finding, const Block& block, const std::string& name) {
  if (block.declared && block.declared->hasLine()) addDeclaration(steps, block, *block.declared, finding.kind);
  const char* made = block.storage >= Storage::Mapping ? " was mapped here" : " was allocated here";
  if (!standsOnAllocation(finding)) addEvent(steps, block.allocated, name + made, finding.thread);
  const std::string ended = finding.kind == abi::Kind::DoubleFree ? "it was first " : "it was ";
  addEvent(steps, block.freed, ended + releaseVerb(block) + " here", finding.thread);
}

}  // namespace

std::vector<Step> historyOf(const Finding& finding) {
  std::vector<Step> steps;
  if (finding.related) steps.push_back({.what = finding.relation, .place = *finding.related, .stack = {}});
  if (finding.block) addHistory(steps, finding, *finding.block, "the block");
  if (finding.otherBlock) addHistory(steps, finding, *finding.otherBlock, "the other block");
  return steps;
}

}  // namespace belay::tool
