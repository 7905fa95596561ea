// A stand-in for PyTorch's grid-stride loop.
#pragma once
#include <warptidy/torch/core.h>

#define CUDA_KERNEL_LOOP_TYPE(i, count, Index)                                 \
  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < (count);           \
       i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, count) CUDA_KERNEL_LOOP_TYPE(i, count, int)

namespace at {
namespace cuda {
namespace detail {
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(long count, long threads = CUDA_NUM_THREADS) {
  return (count + threads - 1) / threads;
}
} // namespace detail
} // namespace cuda
} // namespace at
