// HIP's shuffles take no mask. What counts is the branch that is compiled.
// DEFINE: %{check} = warptidy check --cuda-path none --checks='-*,cuda-warp-synchronous' %s
// RUN: %{check} --allow-skipped -- -DUSE_HIP | grep '^0 findings; 1 kernel analysed'
// RUN: not %{check} | %check_only

#ifdef USE_HIP
#include <hip/hip_runtime.h>
#endif

__global__ void swap(int *a) { a[threadIdx.x] = __shfl_xor(a[threadIdx.x], 1); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: '__shfl_xor' does not wait for the other lanes
