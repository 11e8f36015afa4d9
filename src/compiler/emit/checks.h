// Emits the checks of groups of accesses.
#pragma once

#include "compiler/emit/provenance.h"
#include "compiler/plan/checks.h"

namespace belay::compiler {

/// Operands to change so that faulty writes go elsewhere.
using Diversions = llvm::SmallVector<std::pair<llvm::Use*, llvm::Value*>>;

/// How many instructions after a marker its access is looked for.
inline constexpr unsigned kReach = 48;

/// The caller removes the markers and makes the diversions, once it needs no more origins. `beginColdPath` may add to
/// each group's.
Diversions emitGroups(const Emission& emission, Provenances& provenances, const CheckPlan& plan,
                      llvm::function_ref<void(const Group&)> beginColdPath);

/// How far the pointer is from `base`, the variable that it points into.
llvm::Value* distanceFrom(Code& code, llvm::Value* base, llvm::Value* pointer);

}  // namespace belay::compiler
