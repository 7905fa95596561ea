// bfloat16 types and functions, computed through Clang's __bf16.
// The definitions are shared with half precision.
#pragma once
#include <cuda_fp16.h>
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#define __WARPTIDY_NATIVE __bf16
#define __WARPTIDY_SCALAR __nv_bfloat16
#define __WARPTIDY_PAIR __nv_bfloat162
#define __WARPTIDY_NAME(__before, __after) __before##bfloat16##__after
#include <warptidy/float16_family.h>

static __host__ __device__ inline __nv_bfloat162
__bfloat162bfloat162(__nv_bfloat16 __x) {
  return {__x, __x};
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
