// Finds where the containers of libstdc++ keep their sizes.
#pragma once

#include <clang/AST/DeclCXX.h>

#include "compiler/signatures/facts.h"

namespace belay::compiler {

/// Nothing unless the method is `operator[]`, `front` or `back` of a container whose members are as expected.
std::optional<ContainerLayout> layoutFor(const clang::CXXMethodDecl& accessor);

}  // namespace belay::compiler
