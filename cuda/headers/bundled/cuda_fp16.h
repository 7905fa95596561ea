// Half-precision types and functions, computed through Clang's _Float16.
// The definitions are shared with bfloat16.
#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define __WARPTIDY_NATIVE _Float16
#define __WARPTIDY_SCALAR __half
#define __WARPTIDY_PAIR __half2
#define __WARPTIDY_NAME(__before, __after) __before##half##__after
#include <warptidy/float16_family.h>

static __host__ __device__ inline __half2 __half2half2(__half __x) {
  return {__x, __x};
}

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
