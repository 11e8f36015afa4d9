# The plugin takes Clang's and LLVM's symbols from the compiler that loads it.
add_library(belay_passes OBJECT
  callees.cpp markers.cpp objects.cpp pipeline.cpp
  mark/accesses.cpp mark/deletes.cpp mark/library_calls.cpp mark/mark.cpp mark/subscripts.cpp
  mark/holders.cpp mark/losses.cpp mark/scope_exits.cpp mark/unset_locals.cpp mark/uses.cpp mark/variables.cpp
  optimize/hoist.cpp optimize/prune.cpp optimize/prune_losses.cpp optimize/prune_unset.cpp
  plan/checks.cpp plan/escapes.cpp plan/lanes.cpp plan/origins.cpp plan/slots.cpp plan/transfers.cpp
  plan/unset_flow.cpp
  emit/calls_out.cpp emit/checks.cpp emit/code.cpp emit/descriptors.cpp emit/emit.cpp emit/frame.cpp emit/function.cpp emit/globals.cpp emit/provenance.cpp
  emit/single_checks.cpp emit/transfers.cpp
  emit/leaks/call_graph.cpp emit/leaks/roots.cpp emit/leaks/stamps.cpp
  emit/unset/rules.cpp emit/unset/shadow.cpp emit/unset/states.cpp emit/unset/unset.cpp)
target_link_libraries(belay_passes PUBLIC belay_abi belay_llvm_headers)
target_compile_options(belay_passes PUBLIC -O2 -fno-exceptions -Wno-missing-field-initializers)
target_precompile_headers(belay_passes PRIVATE
  <llvm/Analysis/ValueTracking.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h> <llvm/IR/PassManager.h>)

add_library(belay_plugin MODULE frontend/array_bounds.cpp frontend/collect_facts.cpp frontend/padding.cpp frontend/plugin.cpp)
target_link_libraries(belay_plugin PRIVATE belay_passes)
set_target_properties(belay_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${BELAY_LIB_DIR})
