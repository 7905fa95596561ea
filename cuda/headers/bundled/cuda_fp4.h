// The 4-bit floating-point storage types. Their conversions are declared and
// not defined.
#pragma once
#include <cuda_fp8.h>

typedef unsigned char __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

__WARPTIDY_PACKED_FLOATS(__nv_fp4_e2m1, __nv_fp4_storage_t, float)
__WARPTIDY_PACKED_FLOATS(__nv_fp4x2_e2m1, __nv_fp4x2_storage_t, float2)
__WARPTIDY_PACKED_FLOATS(__nv_fp4x4_e2m1, __nv_fp4x4_storage_t, float4)

__host__
__device__ __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t,
                                                  __nv_fp4_interpretation_t);
