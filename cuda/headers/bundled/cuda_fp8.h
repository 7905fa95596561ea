// The 8-bit floating-point storage types. Their conversions are declared and
// not defined.
#pragma once
#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

#define __WARPTIDY_PACKED_FLOATS(__Name, __Storage, __Floats)                  \
  struct __Name {                                                              \
    __Storage __x;                                                             \
    __Name() = default;                                                        \
    __host__ __device__ explicit __Name(__Floats);                             \
    __host__ __device__ explicit operator __Floats() const;                    \
  };
__WARPTIDY_PACKED_FLOATS(__nv_fp8_e4m3, __nv_fp8_storage_t, float)
__WARPTIDY_PACKED_FLOATS(__nv_fp8_e5m2, __nv_fp8_storage_t, float)
__WARPTIDY_PACKED_FLOATS(__nv_fp8x2_e4m3, __nv_fp8x2_storage_t, float2)
__WARPTIDY_PACKED_FLOATS(__nv_fp8x2_e5m2, __nv_fp8x2_storage_t, float2)
__WARPTIDY_PACKED_FLOATS(__nv_fp8x4_e4m3, __nv_fp8x4_storage_t, float4)
__WARPTIDY_PACKED_FLOATS(__nv_fp8x4_e5m2, __nv_fp8x4_storage_t, float4)

__host__
__device__ __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t);
