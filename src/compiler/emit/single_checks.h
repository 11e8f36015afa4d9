// Emits the checks that stand alone: ranges of variable or large size, subscripts, and library calls.
#pragma once

#include "compiler/emit/provenance.h"

namespace belay::compiler {

class SingleChecks {
 public:
  /// To be made before any code is added between the markers and the calls that they stand for.
  SingleChecks(const Emission& emission, Provenances& provenances, llvm::ArrayRef<Marker> markers);

  void emit();

 private:
  void emitRange(const Marker& marker);
  void emitSubscript(const Marker& marker);
  void emitLibraryCall(const Marker& marker);
  void emitLiveness(const Marker& marker, abi::Action action);
  void emitFormat(const Marker& marker, const MarkedSite& site);
  void emitStatedRange(const Marker& marker, const MarkedSite& site);
  llvm::Value* listActuals(const Marker& marker);
  llvm::Value* provenanceOfArgument(llvm::Value* argument, bool isCold);
  llvm::Value* askAboutCall(const Marker& marker, bool isCold, llvm::Value* arguments = nullptr);
  llvm::Value* provenanceForReport(llvm::Value* pointer);

  const Emission& emission_;
  Code& code_;
  Provenances& provenances_;
  llvm::ArrayRef<Marker> markers_;
  llvm::DenseMap<const llvm::Instruction*, llvm::Use*> sizes_;  // by marker, the operand to shorten
  llvm::DenseMap<llvm::Use*, llvm::Value*> shortest_;
  llvm::AllocaInst* actuals_ = nullptr;
};

}  // namespace belay::compiler
