// __match_any_sync and __match_all_sync, over Clang's 32-bit and 64-bit forms.
// Clang's __clang_cuda_intrinsics.h includes this file by name.
#pragma once

#define __WARPTIDY_MATCH(__T, __Bits, __width)                                 \
  static __device__ inline unsigned __match_any_sync(unsigned __mask,          \
                                                     __T __value) {            \
    return __match##__width##_any_sync(__mask,                                 \
                                       __builtin_bit_cast(__Bits, __value));   \
  }                                                                            \
  static __device__ inline unsigned __match_all_sync(                          \
      unsigned __mask, __T __value, int *__same) {                             \
    return __match##__width##_all_sync(                                        \
        __mask, __builtin_bit_cast(__Bits, __value), __same);                  \
  }
__WARPTIDY_MATCH(int, unsigned, 32)
__WARPTIDY_MATCH(unsigned, unsigned, 32)
__WARPTIDY_MATCH(float, unsigned, 32)
__WARPTIDY_MATCH(long, unsigned long long, 64)
__WARPTIDY_MATCH(unsigned long, unsigned long long, 64)
__WARPTIDY_MATCH(long long, unsigned long long, 64)
__WARPTIDY_MATCH(unsigned long long, unsigned long long, 64)
__WARPTIDY_MATCH(double, unsigned long long, 64)
#undef __WARPTIDY_MATCH
