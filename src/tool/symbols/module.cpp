#include "tool/symbols/module.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/Symbolize/SymbolizableObjectFile.h>
#include <llvm/Support/FileSystem.h>

#include "abi/descriptors.h"
#include "tool/symbols/names.h"
#include "tool/symbols/origin.h"

namespace belay::tool {
namespace {

/// A report is worth printing however little of a module can be read.
template <typename T>
T orNothing(llvm::Expected<T> result) {
  if (result) return std::move(*result);
  llvm::consumeError(result.takeError());
  return T();
}

// Deleting destructors are written by the compiler. The `delete` that calls one is what the user wrote.
bool isDeletingDestructor(llvm::StringRef symbol) { return symbol.starts_with("_Z") && symbol.ends_with("D0Ev"); }

}  // namespace

Module::Module(std::string path, llvm::symbolize::LLVMSymbolizer& debugInfo)
    : path_(std::move(path)), debugInfo_(debugInfo), origin_(originOfModule(path_)) {
  if (origin_ == Origin::Runtime || !llvm::sys::fs::is_regular_file(path_)) return;
  file_ = orNothing(llvm::object::ObjectFile::createObjectFile(path_));
  const llvm::object::ObjectFile* object = file_.getBinary();
  if (object == nullptr) return;
  readSections();
  if (!sites_.empty()) origin_ = Origin::User;  // Checked code is the user's wherever it is installed.
  // A system library's separate debug information is slow to load, and reports show none of its lines.
  if (origin_ == Origin::SystemLibrary) {
    symbolsOnly_ = orNothing(llvm::symbolize::SymbolizableObjectFile::create(
        object, llvm::DWARFContext::create(*object), /*UntagAddresses=*/false));
  }
}

void Module::readSections() {
  bool hasInterpreter = false;
  for (const llvm::object::SectionRef& section : file_.getBinary()->sections()) {
    const llvm::StringRef name = orNothing(section.getName());
    if (name == abi::kSiteSection) sites_ = SiteIndex(orNothing(section.getContents()));
    hasInterpreter |= name == ".interp";
  }
  isStaticProgram_ = !hasInterpreter && orNothing(file_.getBinary()->getStartAddress()) != 0;
}

llvm::DIInliningInfo Module::lookUp(std::uint64_t offset) const {
  const llvm::object::SectionedAddress address{.Address = offset};
  if (symbolsOnly_) {
    const llvm::DILineInfoSpecifier namesOnly(llvm::DILineInfoSpecifier::FileLineInfoKind::None,
                                              llvm::DINameKind::LinkageName);
    return symbolsOnly_->symbolizeInlinedCode(address, namesOnly, /*UseSymbolTable=*/true);
  }
  if (file_.getBinary() == nullptr) return {};
  return orNothing(debugInfo_.symbolizeInlinedCode(path_, address));
}

Frame Module::describe(const llvm::DILineInfo& info, std::uint64_t offset) const {
  Frame frame;
  frame.module = path_;
  frame.offset = offset;
  frame.origin = origin_;
  if (info.FunctionName != llvm::DILineInfo::BadString) frame.function = functionName(info.FunctionName);
  if (origin_ != Origin::User) return frame;

  const SiteIndex::File* listed = nullptr;
  if (info.Line != 0 && info.FileName != llvm::DILineInfo::BadString) {
    frame.file.name = info.FileName;
    frame.line = info.Line;
    frame.column = info.Column;
    listed = sites_.findFile(frame.file.normalPath());
  }
  if (listed != nullptr) {
    frame.file = listed->source;
    if (const auto site = listed->expressions.find({info.Line, info.Column}); site != listed->expressions.end()) {
      frame.text = site->second.text;
      frame.column = site->second.column;
    }
  }

  // A static program holds the runtime and the C library too. Checked code always has lines, and libc has none.
  if (isStaticProgram_ && listed == nullptr && isRuntimeFunction(frame.function)) {
    frame.origin = Origin::Runtime;
  } else if (frame.function == "_start" || (isStaticProgram_ && !frame.hasLine())) {
    frame.origin = Origin::SystemLibrary;
  } else if ((listed != nullptr && listed->isSystemHeader) || isInSystemHeader(frame)) {
    frame.origin = Origin::SystemHeader;
  }
  return frame;
}

Stack Module::framesAt(std::uint64_t offset) const {
  llvm::DIInliningInfo chain = lookUp(offset);
  if (chain.getNumberOfFrames() == 0) chain.addFrame({});
  Stack frames;
  for (std::uint32_t i = 0; i < chain.getNumberOfFrames(); ++i) frames.push_back(describe(chain.getFrame(i), offset));
  if (frames.back().origin == Origin::Runtime) return {frames.back()};
  if (isDeletingDestructor(chain.getFrame(0).FunctionName)) frames.front().origin = Origin::Runtime;
  return frames;
}

}  // namespace belay::tool
