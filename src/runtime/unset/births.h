// Where the unset bytes in each word of memory began, if that was not in the block that holds them now.
//
// Only copies write here, so fresh memory costs nothing. An entry counts only for the holder that it was made for.
#pragma once

#include "runtime/unset/holder.h"

namespace belay::runtime {

Birth birthAt(const Holder& holder, Address address);

void setBirth(const Holder& holder, Range bytes, Birth birth);

}  // namespace belay::runtime
