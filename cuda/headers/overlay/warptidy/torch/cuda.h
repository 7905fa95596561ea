// A stand-in for PyTorch's streams, device properties and checks of statuses.
#pragma once
#include <warptidy/torch/core.h>
#if __cplusplus >= 201402L
#include <cublas_v2.h>
#include <cuda.h>

namespace c10 {
namespace cuda {
struct CUDAStream : __warptidy_opaque::Members {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
};
CUDAStream getCurrentCUDAStream(int device = -1);
CUDAStream getDefaultCUDAStream(int device = -1);
} // namespace cuda
} // namespace c10

namespace at {
namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties();
cudaDeviceProp *getDeviceProperties(int device);
cublasHandle_t getCurrentCUDABlasHandle();
constexpr int warp_size() { return 32; }
template <class T> constexpr T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
} // namespace cuda
} // namespace at

#define C10_CUDA_CHECK(call)                                                   \
  do {                                                                         \
    if ((call) != 0)                                                           \
      __builtin_trap();                                                        \
  } while (0)
#define C10_CUDA_CHECK_WARN(call)                                              \
  do {                                                                         \
    if ((call) != 0)                                                           \
      fputs(#call " failed\n", stderr);                                        \
  } while (0)
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define AT_CUDA_DRIVER_CHECK C10_CUDA_CHECK
#define AT_CUDNN_CHECK(call, ...) C10_CUDA_CHECK(call)
#define TORCH_CUDABLAS_CHECK C10_CUDA_CHECK
#define TORCH_CUDASPARSE_CHECK C10_CUDA_CHECK
#define TORCH_CUSOLVER_CHECK C10_CUDA_CHECK
#endif
