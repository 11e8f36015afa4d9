// Turns on what Clang itself has for the strict level: warnings, and checks for undefined behaviour.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

#include "compiler/compilation.h"

namespace belay::compiler {

/// Returns the consumer to use in the place of the given one, ahead of the code generator.
std::unique_ptr<clang::ASTConsumer> prepareStrict(clang::CompilerInstance& compiler, Compilation& compilation,
                                                  std::unique_ptr<clang::ASTConsumer> consumer);

}  // namespace belay::compiler
