// What old toolkits and nvcc accepted, and the device IR that it becomes.
// RUN: %cuda_bundled -fsyntax-only --cuda-host-only -Xclang -verify %s
// RUN: %cuda_bundled --cuda-device-only --cuda-feature=+ptx80 -S -emit-llvm -o - %s | FileCheck %s
// RUN: %if toolkit %{ %cuda_toolkit -fsyntax-only -Wno-deprecated-declarations -Xclang -verify %s %}
// expected-no-diagnostics
#include <cutil_inline.h>
#include <cutil_math.h>
#include <type_traits>

#if !defined(__NVCC__) || !defined(__CUDACC__) || __CUDACC_VER_MAJOR__ < 11 || \
    __CUDA_ARCH_LIST__ != 900
#error nvcc's macros are missing
#endif

texture<int> line;
texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
surface<void, 2> canvas;
__managed__ int total;

// A project's own definition of a removed name wins.
__device__ float saturate(float x) { return x; }

// CHECK-DAG: tex.1d.v4.s32.s32
// CHECK-DAG: tex.2d.v4.f32.f32
// CHECK-DAG: sust.b.2d.b32.trap
// CHECK-DAG: atomicrmw add
__global__ void paint(float *out, int n) {
  register int i = __mul24(blockIdx.x, blockDim.x) + threadIdx.x;
  const float narrowed[] = {n, 0.1};
  static_assert(std::is_same<decltype(tex2D(image, 0, 0)), float4>::value, "");
  const float4 colour = 2.0f * tex2D(image, i, 0) + make_float4(narrowed[0]);
  surf2Dwrite(saturate(length(colour)), canvas, 4 * i, 0);
  __debugsync();
  if (any(i > 0) && !all(i > 0))
    __stcs(out, __ldca(out) + __shfl_down(colour.x, 1));
  atomicAdd(&total, max(tex1Dfetch(line, i), 0));
}

int launch(float *data, cudaArray *array) {
  cudaDeviceProp device;
  cutilSafeCall(cudaGetDeviceProperties(&device, 0));
  image.filterMode = cudaFilterModeLinear;
  CUDA_SAFE_CALL(cudaBindTexture(0, line, data));
  CUDA_SAFE_CALL(cudaBindTextureToArray(image, array));
  CUDA_SAFE_CALL(cudaMemPrefetchAsync(data, 4, cudaCpuDeviceId));
  paint<<<min(device.clockRate, 2u), 32>>>(data, device.deviceOverlap);
  CUT_CHECK_ERROR("paint");
  const int clockRate = cudaThreadSynchronize();
  return clockRate;
}
