// The toolkit's template libraries still see Clang, although __NVCC__ is defined.
// REQUIRES: toolkit
// RUN: %cuda_toolkit -fsyntax-only --cuda-device-only %s
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda_bf16.h>
#include <mma.h>
#include <thrust/complex.h>
namespace cg = cooperative_groups;

static_assert(__NVCC__, "");

struct Twice : thrust::unary_function<int, int> {};

__global__ void sum(int *total) {
  const int tile = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()),
                              1, cg::plus<int>());
  cuda::atomic_ref<int> shared(*total);
  shared += cub::BlockReduce<int, 64>().Reduce(tile, cub::Max());
}
