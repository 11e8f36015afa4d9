// The parts of the strict level, and what they share.
#pragma once

#include "compiler/emit/provenance.h"
#include "compiler/strict/facts.h"

namespace belay::compiler {

/// One of Clang's checks: a branch to a block that calls a handler and then goes on.
struct HandlerCall {
  llvm::StringRef name;  ///< After `__ubsan_handle_`.
  llvm::CallInst& call;
  llvm::BranchInst& test;

  /// A member of the constant that describes the check. The first is its place.
  [[nodiscard]] llvm::Constant* datum(unsigned index) const;
  [[nodiscard]] std::uint64_t number(unsigned index) const;

  /// Of the type that a member describes, as `quoted`.
  [[nodiscard]] std::string typeName(unsigned index) const;
};

/// Puts markers in the place of the handlers that Belay has asked Clang for, and leaves the code as straight as it
/// would have been without them.
void replaceHandlers(llvm::Module& module, Compilation& compilation);

// These add their markers before the test.
void markArithmetic(const HandlerCall& handler, Compilation& compilation);
void markClassCheck(const HandlerCall& handler, Compilation& compilation);

void markUnrelatedPointers(llvm::Function& function, Compilation& compilation);
void markStrayPointers(llvm::Function& function, Compilation& compilation);

/// Source text for a headline, in backquotes and on one line; or `otherwise` if there is none.
std::string quoted(llvm::StringRef text, llvm::StringRef otherwise = "");

MarkedSite customSite(const CustomCheck& check, const Excerpt& expression, llvm::ArrayRef<std::string> texts,
                      Compilation& compilation);

llvm::Constant* remarkOf(const Emission& emission, const Marker& marker);

/// The pointer's provenance for the runtime, at the builder's position.
llvm::Value* provenanceOf(const Emission& emission, Provenances& provenances, llvm::Value* pointer);

}  // namespace belay::compiler
