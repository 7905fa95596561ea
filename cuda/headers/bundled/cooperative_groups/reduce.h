// The reduction over a tile or a coalesced group.
// Every thread of the group receives the result.
#pragma once
#include <cooperative_groups/scan.h>

namespace cooperative_groups {
template <class __Group, class __T, class __Operator>
__device__ __T reduce(const __Group &__group, __T __value,
                      __Operator __combine) {
  return __group.shfl(inclusive_scan(__group, __value, __combine),
                      __group.size() - 1);
}
} // namespace cooperative_groups
