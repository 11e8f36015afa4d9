#include "tool/symbols/symbolizer.h"

#include "tool/symbols/class_names.h"
#include "tool/symbols/names.h"
#include "tool/symbols/origin.h"

namespace belay::tool {
namespace {

llvm::symbolize::LLVMSymbolizer::Options debugInfoOptions() {
  llvm::symbolize::LLVMSymbolizer::Options options;
  options.Demangle = false;
  options.SkipLineZero = true;  // Code merged from several lines takes the nearest one.
  options.DisableGsym = true;
  return options;
}

void completeSite(Frame& site) {
  site.function = functionName(site.function);
  if (isInSystemHeader(site)) site.origin = Origin::SystemHeader;
}

}  // namespace

Symbolizer::Symbolizer() : debugInfo_(debugInfoOptions()) {}

void Symbolizer::symbolize(Stack& stack) {
  Stack expanded;
  for (Frame& frame : stack) {
    if (frame.hasLine()) {
      completeSite(frame);
      expanded.push_back(std::move(frame));
      continue;
    }
    const Module& module = modules_.try_emplace(frame.module, frame.module, debugInfo_).first->second;
    llvm::append_range(expanded, module.framesAt(frame.offset));
  }
  std::erase_if(expanded, [](const Frame& frame) { return frame.origin == Origin::Runtime; });
  stack = std::move(expanded);
}

void Symbolizer::symbolize(Finding& finding) {
  symbolize(finding.stack);
  finding.callee = functionName(finding.callee);
  finding.message = withClassName(finding.message);
  if (finding.block) symbolize(*finding.block);
  if (finding.otherBlock) symbolize(*finding.otherBlock);
  if (!finding.loss) return;
  for (Link& link : finding.loss->cycle) symbolize(link.block);
}

void Symbolizer::symbolize(Block& block) {
  if (block.declared) completeSite(*block.declared);
  if (block.freed) symbolize(block.freed->stack);
  if (block.allocated) {
    Stack& stack = block.allocated->stack;
    symbolize(stack);
    if (block.type.empty() && block.allocator.starts_with("new") && !stack.empty()) block.type = stack.front().text;
  }
  block.type = shortenName(block.type);
}

}  // namespace belay::tool
