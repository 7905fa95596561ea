// A launch in the head of a branch gives the block's shape like any other.
// RUN: not warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s | %check_only --implicit-check-not=assuming

template <int Which> __device__ void reverse(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  a[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-synchronous]
}
__global__ void inVariable(int *a) { reverse<0>(a); }
__global__ void inInit(int *a) { reverse<1>(a); }
__global__ void inSwitch(int *a) { reverse<2>(a); }

int launch(void **arguments) {
  if (cudaError_t status = cudaLaunchKernel((void *)inVariable, 1, 32, arguments, 0, 0))
    return status;
  if (cudaError_t status = cudaLaunchKernel((void *)inInit, 1, 32, arguments, 0, 0); status != cudaSuccess)
    return status;
  switch (cudaLaunchKernel((void *)inSwitch, 1, 32, arguments, 0, 0)) {
  default:
    return 0;
  }
}
