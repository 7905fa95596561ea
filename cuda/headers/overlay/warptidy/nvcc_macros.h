// The macros that nvcc predefines, so that code takes the branches of its
// conditionals that a real build takes.
#pragma once

// Thrust, CUB and libcu++ must settle on Clang before they can see __NVCC__.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#if __has_include(<nv/target>)
#include <nv/target>
#endif

#undef __CUDACC__
#define __CUDACC__ 1
#define __NVCC__ 1

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif

#ifndef __CUDA_ARCH_LIST__
#ifdef __CUDA_ARCH__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#else
#define __CUDA_ARCH_LIST__ 900
#endif
#endif

// nvcc leaves out the constructor of a local __shared__ variable.
#if defined(__CUDA__) && __has_attribute(warptidy_unconstructed)
#undef __shared__
#define __shared__ __attribute__((shared, warptidy_unconstructed))
#endif
