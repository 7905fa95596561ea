// Prefix sums over a tile or a coalesced group, and the operators that they and
// reduce take.
#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {
#define __WARPTIDY_OPERATOR(__name, __result)                                  \
  template <class __T> struct __name {                                         \
    __device__ __T operator()(__T __a, __T __b) const { return __result; }     \
  };
__WARPTIDY_OPERATOR(plus, __a + __b)
__WARPTIDY_OPERATOR(less, __b < __a ? __b : __a)
__WARPTIDY_OPERATOR(greater, __a < __b ? __b : __a)
__WARPTIDY_OPERATOR(bit_and, (__a & __b))
__WARPTIDY_OPERATOR(bit_or, __a | __b)
__WARPTIDY_OPERATOR(bit_xor, __a ^ __b)
#undef __WARPTIDY_OPERATOR

template <class __Group, class __T, class __Operator = plus<__T>>
__device__ __T inclusive_scan(const __Group &__group, __T __value,
                              __Operator __combine = {}) {
  for (unsigned __delta = 1; __delta < __group.size(); __delta *= 2) {
    const __T __before = __group.shfl_up(__value, __delta);
    if (__group.thread_rank() >= __delta)
      __value = __combine(__before, __value);
  }
  return __value;
}

template <class __Group, class __T, class __Operator = plus<__T>>
__device__ __T exclusive_scan(const __Group &__group, __T __value,
                              __Operator __combine = {}) {
  const __T __before =
      __group.shfl_up(inclusive_scan(__group, __value, __combine), 1);
  return __group.thread_rank() == 0 ? __T() : __before;
}
} // namespace cooperative_groups
