// The stages, in their places in LLVM's pipeline.
#include "compiler/pipeline.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/LCSSA.h>

#include "compiler/emit/emit.h"
#include "compiler/mark/mark.h"
#include "compiler/optimize/hoist.h"
#include "compiler/optimize/prune.h"
#include "compiler/optimize/split_loops.h"

namespace belay::compiler {

using namespace llvm;

void addPasses(PassBuilder& builder, Compilation& compilation) {
  // Before any optimisation can delete or merge an access.
  builder.registerPipelineStartEPCallback(
      [&](ModulePassManager& passes, OptimizationLevel) { passes.addPass(MarkPass(compilation)); });

  // Markers keep a local in memory, so drop the needless ones as soon as inlining or folding shows them to be so.
  builder.registerCGSCCOptimizerLateEPCallback([&](CGSCCPassManager& passes, OptimizationLevel level) {
    if (level != OptimizationLevel::O0) passes.addPass(createCGSCCToFunctionPassAdaptor(PrunePass(compilation)));
  });
  builder.registerPeepholeEPCallback(
      [&](FunctionPassManager& passes, OptimizationLevel) { passes.addPass(PrunePass(compilation)); });

  // Markers about double the size of a loop, and so does this level's limit.
  builder.registerLateLoopOptimizationsEPCallback([](LoopPassManager& passes, OptimizationLevel level) {
    if (level == OptimizationLevel::O2) passes.addPass(LoopFullUnrollPass(3));
  });

  builder.registerOptimizerEarlyEPCallback([&](ModulePassManager& passes, OptimizationLevel level, ThinOrFullLTOPhase) {
    if (level == OptimizationLevel::O0) return;
    FunctionPassManager onLoops;
    onLoops.addPass(createFunctionToLoopPassAdaptor(LoopRotatePass(level != OptimizationLevel::Oz)));
    if (compilation.uses(Optimisation::Hoisting)) onLoops.addPass(HoistPass());
    if (compilation.uses(Optimisation::Loops) && level.getSpeedupLevel() >= 2) {
      onLoops.addPass(LCSSAPass());
      onLoops.addPass(SplitLoopsPass(compilation));
    }
    passes.addPass(createModuleToFunctionPassAdaptor(std::move(onLoops)));
  });

  builder.registerOptimizerLastEPCallback([&](ModulePassManager& passes, OptimizationLevel level, ThinOrFullLTOPhase) {
    passes.addPass(EmitPass(compilation, level != OptimizationLevel::O0));
  });
}

}  // namespace belay::compiler
