// Complex numbers as float2 and double2, with the real part in x.
// The float functions end in f.
#pragma once
#include <math.h>
#include <vector_types.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __WARPTIDY_BOTH static __host__ __device__ inline
#define __WARPTIDY_COMPLEX(__C, __T, __f)                                      \
  __WARPTIDY_BOTH __C make_##__C(__T __x, __T __y) { return {__x, __y}; }      \
  __WARPTIDY_BOTH __T cuCreal##__f(__C __a) { return __a.x; }                  \
  __WARPTIDY_BOTH __T cuCimag##__f(__C __a) { return __a.y; }                  \
  __WARPTIDY_BOTH __T cuCabs##__f(__C __a) {                                   \
    return hypot##__f(__a.x, __a.y);                                           \
  }                                                                            \
  __WARPTIDY_BOTH __C cuConj##__f(__C __a) { return {__a.x, -__a.y}; }         \
  __WARPTIDY_BOTH __C cuCadd##__f(__C __a, __C __b) {                          \
    return {__a.x + __b.x, __a.y + __b.y};                                     \
  }                                                                            \
  __WARPTIDY_BOTH __C cuCsub##__f(__C __a, __C __b) {                          \
    return {__a.x - __b.x, __a.y - __b.y};                                     \
  }                                                                            \
  __WARPTIDY_BOTH __C cuCmul##__f(__C __a, __C __b) {                          \
    return {__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x};     \
  }                                                                            \
  __WARPTIDY_BOTH __C cuCfma##__f(__C __a, __C __b, __C __c) {                 \
    return cuCadd##__f(cuCmul##__f(__a, __b), __c);                            \
  }                                                                            \
  __WARPTIDY_BOTH __C cuCdiv##__f(__C __a, __C __b) {                          \
    const __T __length = cuCabs##__f(__b);                                     \
    const __C __turned =                                                       \
        cuCmul##__f(__a, {__b.x / __length, -__b.y / __length});               \
    return {__turned.x / __length, __turned.y / __length};                     \
  }
__WARPTIDY_COMPLEX(cuFloatComplex, float, f)
__WARPTIDY_COMPLEX(cuDoubleComplex, double, )
#undef __WARPTIDY_COMPLEX

__WARPTIDY_BOTH cuComplex make_cuComplex(float __x, float __y) {
  return {__x, __y};
}
__WARPTIDY_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) {
  return {__a.x, __a.y};
}
__WARPTIDY_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) {
  return {(float)__a.x, (float)__a.y};
}
#undef __WARPTIDY_BOTH
