// Runtime functions and intrinsics that CUDA has removed, in terms of their
// successors. As templates, they yield to any other declaration of the name.
#pragma once

#define __WARPTIDY_REMOVED template <class = void> inline

__WARPTIDY_REMOVED cudaError_t cudaThreadSynchronize() {
  return cudaDeviceSynchronize();
}
__WARPTIDY_REMOVED cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
__WARPTIDY_REMOVED cudaError_t cudaThreadSetLimit(cudaLimit __limit,
                                                  size_t __value) {
  return cudaDeviceSetLimit(__limit, __value);
}
__WARPTIDY_REMOVED cudaError_t cudaThreadGetLimit(size_t *__value,
                                                  cudaLimit __limit) {
  return cudaDeviceGetLimit(__value, __limit);
}
__WARPTIDY_REMOVED cudaError_t
cudaThreadSetCacheConfig(cudaFuncCache __config) {
  return cudaDeviceSetCacheConfig(__config);
}
__WARPTIDY_REMOVED cudaError_t
cudaThreadGetCacheConfig(cudaFuncCache *__config) {
  return cudaDeviceGetCacheConfig(__config);
}

#if !defined(__WARPTIDY_TOOLKIT_H) || CUDART_VERSION >= 13000
// Before CUDA 13 these took a device number for the location.
inline cudaMemLocation __warptidy_location(int __device) {
  return {__device == cudaCpuDeviceId ? cudaMemLocationTypeHost
                                      : cudaMemLocationTypeDevice,
          __device};
}
__WARPTIDY_REMOVED cudaError_t cudaMemPrefetchAsync(const void *__address,
                                                    size_t __bytes,
                                                    int __device,
                                                    cudaStream_t __stream = 0) {
  return cudaMemPrefetchAsync(__address, __bytes, __warptidy_location(__device),
                              0, __stream);
}
__WARPTIDY_REMOVED cudaError_t cudaMemAdvise(const void *__address,
                                             size_t __bytes,
                                             cudaMemoryAdvise __advice,
                                             int __device) {
  return cudaMemAdvise(__address, __bytes, __advice,
                       __warptidy_location(__device));
}
#endif

#if defined(__WARPTIDY_TOOLKIT_H) && CUDART_VERSION >= 13000
__WARPTIDY_REMOVED CUresult cuCtxCreate(CUcontext *__context, unsigned __flags,
                                        CUdevice __device) {
  return cuCtxCreate(__context, nullptr, __flags, __device);
}
#endif

// A kernel could once wait for the kernels that it had launched.
template <class = void> __device__ cudaError_t cudaDeviceSynchronize();

// A barrier under the old device emulation, and nothing on hardware.
__WARPTIDY_REMOVED __device__ void __debugsync() {
#ifdef __DEVICE_EMULATION__
  __syncthreads();
#endif
}

// The parser reads this for a __device__ beside __global__.
#define __Device__

// Early spellings without the underscores.
__WARPTIDY_REMOVED __device__ void syncthreads() { __syncthreads(); }
__WARPTIDY_REMOVED __device__ int mul24(int __a, int __b) {
  return __mul24(__a, __b);
}
__WARPTIDY_REMOVED __device__ unsigned umul24(unsigned __a, unsigned __b) {
  return __umul24(__a, __b);
}
__WARPTIDY_REMOVED __device__ int float_as_int(float __x) {
  return __float_as_int(__x);
}
__WARPTIDY_REMOVED __device__ float int_as_float(int __x) {
  return __int_as_float(__x);
}
__WARPTIDY_REMOVED __device__ float saturate(float __x) {
  return __saturatef(__x);
}

#undef __WARPTIDY_REMOVED
