// The C++ overloads of CUDA's own math functions: min and max for the device,
// and the functions beyond C's library.
#pragma once
#include <warptidy/min_max.h>

#define __WARPTIDY_DEVICE static __device__ __forceinline__

// Clang defines the int forms.
__WARPTIDY_MIN_MAX_EXCEPT_INT(__WARPTIDY_DEVICE)

__WARPTIDY_DEVICE float rsqrt(float __x) { return rsqrtf(__x); }
__WARPTIDY_DEVICE float rcbrt(float __x) { return rcbrtf(__x); }
__WARPTIDY_DEVICE float sinpi(float __x) { return sinpif(__x); }
__WARPTIDY_DEVICE float cospi(float __x) { return cospif(__x); }
__WARPTIDY_DEVICE float exp10(float __x) { return exp10f(__x); }
__WARPTIDY_DEVICE float erfinv(float __x) { return erfinvf(__x); }
__WARPTIDY_DEVICE float erfcinv(float __x) { return erfcinvf(__x); }
__WARPTIDY_DEVICE float erfcx(float __x) { return erfcxf(__x); }
__WARPTIDY_DEVICE float normcdf(float __x) { return normcdff(__x); }
__WARPTIDY_DEVICE float normcdfinv(float __x) { return normcdfinvf(__x); }
__WARPTIDY_DEVICE float j0(float __x) { return j0f(__x); }
__WARPTIDY_DEVICE float j1(float __x) { return j1f(__x); }
__WARPTIDY_DEVICE float y0(float __x) { return y0f(__x); }
__WARPTIDY_DEVICE float y1(float __x) { return y1f(__x); }
__WARPTIDY_DEVICE float cyl_bessel_i0(float __x) { return cyl_bessel_i0f(__x); }
__WARPTIDY_DEVICE float cyl_bessel_i1(float __x) { return cyl_bessel_i1f(__x); }
__WARPTIDY_DEVICE void sincos(float __x, float *__sine, float *__cosine) {
  sincosf(__x, __sine, __cosine);
}
__WARPTIDY_DEVICE void sincospi(float __x, float *__sine, float *__cosine) {
  sincospif(__x, __sine, __cosine);
}
#undef __WARPTIDY_DEVICE

// nvcc offers these on the host too; newer C libraries have them already.
#if !__GLIBC_PREREQ(2, 42)
static inline double rsqrt(double __x) { return 1 / sqrt(__x); }
static inline float rsqrtf(float __x) { return 1 / sqrtf(__x); }
#endif
static inline float rsqrt(float __x) { return rsqrtf(__x); }
static inline double rcbrt(double __x) { return 1 / cbrt(__x); }
static inline float rcbrtf(float __x) { return 1 / cbrtf(__x); }
static inline double normcdf(double __x) { return erfc(-__x * M_SQRT1_2) / 2; }
static inline float normcdff(float __x) { return normcdf(__x); }
