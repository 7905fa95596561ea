// The prelude for parsing CUDA with a toolkit's headers (CUDA 11 to 13):
// Clang's own prelude, then what CUDA has removed and what nvcc predefines.
#ifndef __WARPTIDY_TOOLKIT_H
#define __WARPTIDY_TOOLKIT_H
#if __INCLUDE_LEVEL__
#pragma clang system_header
#endif

// The removed fields go into cudaDeviceProp behind its last field, which is new
// in CUDA 13, the version that removed them.
#include <warptidy/removed_properties.h>
#define hostNumaMultinodeIpcSupported                                          \
  hostNumaMultinodeIpcSupported, __WARPTIDY_REMOVED_PROPERTIES
#include <__clang_cuda_runtime_wrapper.h>
#undef hostNumaMultinodeIpcSupported

// Clang takes the managed attribute for HIP only.
#undef __managed__
#define __managed__ __attribute__((device))

#include <warptidy/overlay.h>

// cuFFT dropped these codes, which old switches over a cufftResult still name.
#if CUDART_VERSION >= 13000
#define __WARPTIDY_HAS_DROPPED_CUFFT_CODES
enum {
  CUFFT_INCOMPLETE_PARAMETER_LIST = 10,
  CUFFT_PARSE_ERROR = 12,
  CUFFT_LICENSE_ERROR = 15
};
#endif

// These versions of CUB and Thrust need C++17.
#if CUDART_VERSION >= 13000 && __cplusplus >= 201703L
#include <warptidy/removed_functors.h>
#endif
#endif
