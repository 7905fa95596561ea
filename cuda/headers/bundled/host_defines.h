// CUDA's qualifiers, spelled as Clang attributes.
// __noinline__ is absent because it is a keyword of Clang's CUDA mode.
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// Clang takes the managed attribute for HIP only.
#define __managed__ __attribute__((device))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#endif

#define __maxnreg__(__count)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(__bytes) __attribute__((aligned(__bytes)))
#define __builtin_align__(__bytes) __align__(__bytes)
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB
