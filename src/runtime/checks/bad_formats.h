// Words the finding for a conversion that does not fit its argument.
#pragma once

#include "abi/formats.h"
#include "runtime/checks/deed.h"

namespace belay::runtime {

[[gnu::cold]] void reportBadFormat(const Deed& deed, std::string_view conversion, const abi::Want& want,
                                   std::span<const abi::Passed> passed);

}  // namespace belay::runtime
