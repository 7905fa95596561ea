// Everything that device code may call without an include. Clang's resource
// headers define most of it; the files beside this one add the rest.
#pragma once
#include <cuda_runtime.h>

// Clang's headers expect these two from cuda.h, which nvcc does not include.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
typedef unsigned int cuuint32_t;

// Declare every intrinsic whatever the architecture, as old code needs.
#pragma push_macro("__CUDA_ARCH__")
#undef __CUDA_ARCH__

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <warptidy/device_libc.h>
#include <warptidy/math_overloads.h>
#include <warptidy/atomics.h>
#include <__clang_cuda_cmath.h>
#include <warptidy/intrinsics.h>
#include <__clang_cuda_intrinsics.h>
#include <__clang_cuda_complex_builtins.h>
#include <__clang_cuda_texture_intrinsics.h>
#include <warptidy/texture_objects.h>

#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("CUDA_VERSION")

#define __WARPTIDY_CONVERSIONS(__Variable)                                     \
  __device__ inline __cuda_builtin_##__Variable##_t::operator dim3() const {   \
    return dim3(x, y, z);                                                      \
  }                                                                            \
  __device__ inline __cuda_builtin_##__Variable##_t::operator uint3() const {  \
    return {x, y, z};                                                          \
  }
__WARPTIDY_CONVERSIONS(threadIdx)
__WARPTIDY_CONVERSIONS(blockIdx)
__WARPTIDY_CONVERSIONS(blockDim)
__WARPTIDY_CONVERSIONS(gridDim)
#undef __WARPTIDY_CONVERSIONS
