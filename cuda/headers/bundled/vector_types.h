// The built-in vector types, their make_* functions, and dim3.
// Sizes and alignments are those of CUDA.
#pragma once
#include <host_defines.h>
#include <stddef.h>

#define __WARPTIDY_MAKE static __inline__ __host__ __device__
#define __WARPTIDY_VECTOR4(__Name, __T, __alignment)                           \
  struct __align__(__alignment) __Name {                                       \
    __T x, y, z, w;                                                            \
  };                                                                           \
  __WARPTIDY_MAKE __Name make_##__Name(__T __x, __T __y, __T __z, __T __w) {   \
    return {__x, __y, __z, __w};                                               \
  }
#define __WARPTIDY_VECTORS(__Name, __T)                                        \
  struct __Name##1 { __T x; };                                                 \
  struct __align__(2 * sizeof(__T)) __Name##2 { __T x, y; };                   \
  struct __Name##3 { __T x, y, z; };                                           \
  __WARPTIDY_MAKE __Name##1 make_##__Name##1(__T __x) { return {__x}; }        \
  __WARPTIDY_MAKE __Name##2 make_##__Name##2(__T __x, __T __y) {               \
    return {__x, __y};                                                         \
  }                                                                            \
  __WARPTIDY_MAKE __Name##3 make_##__Name##3(__T __x, __T __y, __T __z) {      \
    return {__x, __y, __z};                                                    \
  }                                                                            \
  __WARPTIDY_VECTOR4(__Name##4, __T, sizeof(__T) < 4 ? 4 * sizeof(__T) : 16)
#define __WARPTIDY_WIDE_VECTORS(__Name, __T)                                   \
  __WARPTIDY_VECTORS(__Name, __T)                                              \
  __WARPTIDY_VECTOR4(__Name##4_16a, __T, 16)                                   \
  __WARPTIDY_VECTOR4(__Name##4_32a, __T, 32)

__WARPTIDY_VECTORS(char, signed char)
__WARPTIDY_VECTORS(uchar, unsigned char)
__WARPTIDY_VECTORS(short, short)
__WARPTIDY_VECTORS(ushort, unsigned short)
__WARPTIDY_VECTORS(int, int)
__WARPTIDY_VECTORS(uint, unsigned int)
__WARPTIDY_VECTORS(float, float)
__WARPTIDY_WIDE_VECTORS(long, long)
__WARPTIDY_WIDE_VECTORS(ulong, unsigned long)
__WARPTIDY_WIDE_VECTORS(longlong, long long)
__WARPTIDY_WIDE_VECTORS(ulonglong, unsigned long long)
__WARPTIDY_WIDE_VECTORS(double, double)

#undef __WARPTIDY_WIDE_VECTORS
#undef __WARPTIDY_VECTORS
#undef __WARPTIDY_VECTOR4
#undef __WARPTIDY_MAKE

struct dim3 {
  unsigned int x, y, z;
  __host__ __device__ constexpr dim3(unsigned int __x = 1, unsigned int __y = 1,
                                     unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ constexpr dim3(uint3 __v)
      : x(__v.x), y(__v.y), z(__v.z) {}
  __host__ __device__ constexpr operator uint3() const {
    return uint3{x, y, z};
  }
};
