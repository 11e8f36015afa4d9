# The plugin takes Clang's and LLVM's symbols from the compiler that loads it.
file(GLOB_RECURSE passes CONFIGURE_DEPENDS *.cpp)
list(FILTER passes EXCLUDE REGEX "/frontend/[^/]*$")
add_library(belay_passes OBJECT ${passes})
set_source_files_properties(models.cpp PROPERTIES COMPILE_OPTIONS --embed-dir=${PROJECT_SOURCE_DIR}/src SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(belay_passes PUBLIC belay_abi belay_llvm_headers)
target_compile_options(belay_passes PUBLIC -O2 -fno-exceptions -Wno-missing-field-initializers)
target_precompile_headers(belay_passes PRIVATE
  <llvm/Analysis/ValueTracking.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h> <llvm/IR/PassManager.h>)

file(GLOB frontend CONFIGURE_DEPENDS frontend/*.cpp)
add_library(belay_plugin MODULE ${frontend})
target_precompile_headers(belay_plugin PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/RecursiveASTVisitor.h> <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
target_link_libraries(belay_plugin PRIVATE belay_passes)
# The library asks for the loop of std::find to be unrolled, which Clang cannot always do.
target_compile_options(belay_plugin PRIVATE -Wno-pass-failed)
# Clang may run with an older C++ library than the one that this is built with.
target_link_options(belay_plugin PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,--gc-sections)
set_target_properties(belay_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${BELAY_LIB_DIR})
