// Describes a type in terms that C and C++ agree on.
#pragma once

#include <clang/AST/ASTContext.h>

#include "compiler/signatures/facts.h"

namespace belay::compiler {

TypeFact describeType(const clang::ASTContext& context, clang::QualType type);

}  // namespace belay::compiler
