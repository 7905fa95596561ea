// A stand-in for PyTorch's shuffles and votes.
#pragma once
#include <ATen/OpMathType.h>
#if __cplusplus >= 201402L

#define __WARPTIDY_TORCH_SHUFFLE(name, shuffle, Lane)                          \
  template <class T>                                                           \
  __device__ T name(T value, Lane lane, int width = warpSize,                  \
                    unsigned mask = 0xffffffff) {                              \
    return shuffle(mask, static_cast<at::opmath_type<T>>(value), lane, width); \
  }
__WARPTIDY_TORCH_SHUFFLE(WARP_SHFL, __shfl_sync, int)
__WARPTIDY_TORCH_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync, int)
__WARPTIDY_TORCH_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync, unsigned)
__WARPTIDY_TORCH_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync, unsigned)
#undef __WARPTIDY_TORCH_SHUFFLE

inline __device__ unsigned ACTIVE_MASK() { return __activemask(); }
inline __device__ void WARP_SYNC(unsigned mask = 0xffffffff) {
  __syncwarp(mask);
}
inline __device__ unsigned WARP_BALLOT(int predicate,
                                       unsigned mask = 0xffffffff) {
  return __ballot_sync(mask, predicate);
}
template <class T> __device__ T doLdg(const T *from) { return *from; }
#endif
