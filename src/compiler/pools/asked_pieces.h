// Holds a piece from a function that is marked `malloc` and `alloc_size` to its bounds, in the function that asked.
//
// Each pointer that may be into such a piece gets three numbers beside it, before any inlining: its offset, the piece's
// size and the place of the call. The pointer keeps its provenance, so its storage is checked as ever.
#pragma once

#include "compiler/markers.h"

namespace belay::compiler {

void markAskedPieces(llvm::Function& function, Compilation& compilation);

/// Whether the value stands for a library call's argument that may be into such a piece.
bool isAskedPiece(llvm::Value& value, const Compilation& compilation);

/// The provenance for that. `otherwise` is the argument's own.
llvm::Value* provenanceOfAskedPiece(const Emission& emission, const Marker& marker, llvm::Value* otherwise);

/// Adds another check of the same bytes, with `more` operands after the pointer and the size.
void markBesideAccess(const Marker& access, const CustomCheck& check, llvm::ArrayRef<llvm::Value*> more,
                      Compilation& compilation);

/// Has the runtime judge the bytes of such a check.
llvm::Value* askAboutRange(const Emission& emission, const Marker& marker, llvm::Value* provenance);

}  // namespace belay::compiler
