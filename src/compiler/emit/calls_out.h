#pragma once

#include "compiler/emit/provenance.h"

namespace belay::compiler {

/// Runs `slow` unless `wanted` stands `distance` bytes, a power of two, before the callee's entry.
void ifPrefixLacks(Code& code, llvm::Value* callee, bool isIndirect, int distance, std::uint32_t wanted,
                   Code::Lazy slow);

/// Tells the runtime of a call to plain code, which lacks the mark before its entry.
void emitCallOut(const Emission& emission, Provenances& provenances, llvm::CallBase& call);

}  // namespace belay::compiler
