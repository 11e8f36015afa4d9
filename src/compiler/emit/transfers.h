#pragma once

#include "compiler/emit/provenance.h"
#include "compiler/plan/checks.h"
#include "compiler/plan/transfers.h"

namespace belay::compiler {

/// Makes provenance follow each pointer that leaves. `hasLocalBlocks`: a result may point into the dying frame.
void emitTransfers(const Emission& emission, Provenances& provenances, const CheckPlan& checks,
                   const Transfers& transfers, bool hasLocalBlocks);

}  // namespace belay::compiler
