// PyTorch is absent. Its stand-ins instantiate the kernels and give their launches.
// DEFINE: %{check} = warptidy check '--checks=-cuda-unchecked-*'
// RUN: %{check} --cuda-path none --format json %s -- -I%S/../analysis/Inputs > %t.json
// RUN: FileCheck %s --check-prefix=SOUND --input-file %t.json --implicit-check-not='"check":' --implicit-check-not=partial --implicit-check-not=skipped
// RUN: not %{check} --cuda-path none %s -- -I%S/../analysis/Inputs -DFAULTY | %check_only --implicit-check-not='assuming a block'

// The checks of statuses and launches count as checks.
// RUN: warptidy check --cuda-path none '--checks=-*,cuda-unchecked-*' %s -- -I%S/../analysis/Inputs
// RUN: not warptidy check --cuda-path none '--checks=-*,cuda-unchecked-*' %s -- -I%S/../analysis/Inputs -DFAULTY | %check_only --check-prefix=HOST

#include "twins.h"
#include <ATen/AccumulateType.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/DeviceUtils.cuh>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

// SOUND: "name": "mirror"
// SOUND: "blocks"
// SOUND-NEXT: "96"
template <typename T> __global__ void mirror(T *data) {
  __shared__ at::acc_type<T, true> row[96];
  row[threadIdx.x] = data[threadIdx.x];
  NEEDED(__syncthreads();)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
  data[threadIdx.x] = row[95 - threadIdx.x];
}

// Only the instantiation for BFloat16 takes the branch.
// SOUND: "name": "narrow"
// SOUND: "blocks"
// SOUND-NEXT: "64"
template <typename T> __global__ void narrow(T *data) {
  if constexpr (std::is_same_v<T, at::BFloat16>)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-divergent-barrier]
    if (TWIN(blockIdx.x, threadIdx.x) < 7) __syncthreads();
  data[threadIdx.x] = data[threadIdx.x] * 2;
}

// SOUND: "name": "total"
template <typename T> __global__ void total(torch::PackedTensorAccessor32<T, 2, torch::RestrictPtrTraits> rows, T *sum) {
  __shared__ T cell;
  if (threadIdx.x == 0)
    cell = 0;
  __syncthreads();
  T own = rows[blockIdx.x][threadIdx.x];
  own += WARP_SHFL_XOR(own, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-write-collision]
  TWIN(gpuAtomicAdd(&cell, own), cell += own);
  __syncthreads();
  sum[threadIdx.x] = cell;
}

// SOUND: "name": "whole"
__global__ void whole(float *data, int count) {
  const int index = blockIdx.x * 64 + threadIdx.x;
  if (index < count) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-divergent-barrier]
    __syncthreads();
    data[index] = 0;
  }
}

void forward(torch::Tensor input, torch::Tensor sum) {
  const at::cuda::OptionalCUDAGuard guard(device_of(input));
  const cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  std::cout << input.options() << std::endl;
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::ScalarType::BFloat16, input.scalar_type(), "forward", [&] {
    mirror<scalar_t><<<1, 96, 0, stream>>>(input.data_ptr<scalar_t>());
    narrow<<<1, 64, 0, stream>>>(input.data_ptr<scalar_t>());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  });
  AT_DISPATCH_FLOATING_TYPES(input.scalar_type(), "total", [&] {
    total<scalar_t><<<1, 64>>>(input.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), sum.data_ptr<scalar_t>());
    AT_CUDA_CHECK(cudaGetLastError());
  });
}

void clear(torch::Tensor input, int count) {
  NEEDED(TORCH_CHECK(count % 64 == 0, "whole blocks only, not ", count);)
  // HOST: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-unchecked-launch]
  whole<<<(count + 63) / 64, 64>>>(input.data_ptr<float>(), count);
  NEEDED(C10_CUDA_KERNEL_LAUNCH_CHECK();)
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("forward", &forward, "Mirrors a row"); }
