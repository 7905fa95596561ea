// A stand-in for PyTorch's atomic operations on all its element types.
#pragma once
#include <warptidy/torch/cuda.h>
#if __cplusplus >= 201402L

namespace __warptidy_torch {
// For the types that CUDA has no instruction for. The analysis knows atomic
// operations by their names.
template <class T> __device__ T atomicAdd(T *, T);
template <class T> __device__ T atomicMin(T *, T);
template <class T> __device__ T atomicMax(T *, T);
} // namespace __warptidy_torch

#define __WARPTIDY_TORCH_ATOMIC(name, operation)                               \
  template <class T>                                                           \
  __device__ T name(T *address, std::common_type_t<T> value) {                 \
    using ::operation;                                                         \
    using __warptidy_torch::operation;                                         \
    return operation(address, value);                                          \
  }
__WARPTIDY_TORCH_ATOMIC(gpuAtomicAdd, atomicAdd)
__WARPTIDY_TORCH_ATOMIC(gpuAtomicAddNoReturn, atomicAdd)
__WARPTIDY_TORCH_ATOMIC(gpuAtomicMin, atomicMin)
__WARPTIDY_TORCH_ATOMIC(gpuAtomicMax, atomicMax)
#undef __WARPTIDY_TORCH_ATOMIC

__device__ at::Half atomicAdd(at::Half *, at::Half);
__device__ at::BFloat16 atomicAdd(at::BFloat16 *, at::BFloat16);
__device__ void atomicAdd(uint8_t *, uint8_t);
__device__ void atomicAdd(int8_t *, int8_t);
__device__ void atomicAdd(int16_t *, int16_t);
__device__ void atomicAdd(int64_t *, int64_t);
__device__ void atomicAdd(bool *, bool);
#endif
