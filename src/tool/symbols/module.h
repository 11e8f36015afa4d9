// An executable or shared library of the checked process, read from the disk.
#pragma once

#include <llvm/DebugInfo/Symbolize/SymbolizableModule.h>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>
#include <llvm/Object/ObjectFile.h>

#include <memory>
#include <string>

#include "tool/finding/frame.h"
#include "tool/symbols/site_index.h"

namespace belay::tool {

class Module {
 public:
  /// A file that cannot be read makes a module that knows nothing. `debugInfo` must outlive the module.
  Module(std::string path, llvm::symbolize::LLVMSymbolizer& debugInfo);

  /// The function at an offset, then those that it was inlined into. Never empty.
  [[nodiscard]] Stack framesAt(std::uint64_t offset) const;

 private:
  void readSections();
  [[nodiscard]] llvm::DIInliningInfo lookUp(std::uint64_t offset) const;
  [[nodiscard]] Frame describe(const llvm::DILineInfo& info, std::uint64_t offset) const;

  std::string path_;
  llvm::symbolize::LLVMSymbolizer& debugInfo_;
  Origin origin_;
  llvm::object::OwningBinary<llvm::object::ObjectFile> file_;
  std::unique_ptr<llvm::symbolize::SymbolizableModule> symbolsOnly_;
  SiteIndex sites_;
  bool isStaticProgram_ = false;
};

}  // namespace belay::tool
