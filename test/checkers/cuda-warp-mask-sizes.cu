// A size decides which lanes take part in a shuffle, and the host says which sizes it passes.
// DEFINE: %{check} = warptidy check --cuda-path none --checks='-*,cuda-warp-mask' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include "../analysis/Inputs/twins.h"
#include <assert.h>

constexpr unsigned Full = 0xffffffff;

__global__ void underBallot(const int *in, int *out, int count) {
  const int t = threadIdx.x;
  const unsigned lanes = __ballot_sync(Full, t < count);
  if (t < count) {
    int sum = in[t];
    for (int d = 16; d; d /= 2) {
      // CHECK: :[[@LINE+1]]:[[#]]: warning: thread [[#]] reads from lane [[#]] in '__shfl_down_sync', but that lane takes no part{{.*}} (with count = [[#]])
      const int above = __shfl_down_sync(lanes, sum, d);
      NEEDED(if (t + d < count)) sum += above;
    }
    if (t % 32 == 0)
      // CHECK: :[[@LINE+1]]:[[#]]: note: a result made from it is stored here
      atomicAdd(out, sum);
  }
}

__device__ int butterfly(int value) {
  for (int d = 1; d < 32; d *= 2)
    // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} takes no part
    value += __shfl_xor_sync(Full, value, d);
  return value;
}

__global__ void afterExit(const int *in, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = butterfly(in[i]);
}

__global__ void computedSize(const int *in, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} takes no part
  out[i] = __shfl_xor_sync(Full, in[i], 16);
}

// Lanes read from below, and those are there whenever the reader is.
__global__ void scan(const int *in, int *out, int count) {
  const int t = threadIdx.x;
  if (t >= count)
    return;
  // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} takes no part
  out[t] = in[t] + TWIN(__shfl_up_sync, __shfl_down_sync)(Full, in[t], 1);
}

__global__ void meetsAcrossBranches(const int *in, int *out, int count) {
  const int t = threadIdx.x;
  if (t < count)
    // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} takes no part
    out[t] = __shfl_xor_sync(Full, in[t], 16);
  NEEDED(else out[t] = __shfl_xor_sync(Full, 0, 16);)
}

__global__ void halvesMeet(const int *in, int *out) {
  const int t = threadIdx.x;
  if (t < 16)
    // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} takes no part
    out[t] = __shfl_xor_sync(Full, in[t], 16);
  NEEDED(else out[t] = __shfl_xor_sync(Full, 0, 16);)
}

// The block's last warp is partial, and the size says whether it stores anything.
__global__ void storedUnderSize(const int *in, int *out, int n) {
  const int t = threadIdx.x;
  // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} takes no part
  const int above = __shfl_down_sync(Full, in[t], 8);
  if (t < n)
    out[t] = above;
}

__global__ void clearedByMask(const int *in, int *out, int count) {
  const int t = threadIdx.x;
  if (t < count)
    // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} takes no part
    out[t] = __shfl_down_sync(Full, in[t], 1) & TWIN(-(t + 1 < count), 255);
}

__global__ void replaced(const int *in, int *out, int count) {
  const int t = threadIdx.x;
  if (t >= count)
    return;
  // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} takes no part
  out[t] = __shfl_down_sync(Full, in[t], 1);
  NEEDED(if (t == count - 1) out[t] = 0;)
}

void launchOneBlock(int *in, int *out, int count) {
  assert(count > 0 && count <= 64);
  underBallot<<<1, 64>>>(in, out, count);
  scan<<<1, 64>>>(in, out, count);
  meetsAcrossBranches<<<1, 64>>>(in, out, count);
  halvesMeet<<<1, 32>>>(in, out);
  clearedByMask<<<1, 64>>>(in, out, count);
  replaced<<<1, 64>>>(in, out, count);
}

void launchGrid(int *in, int *out, int n) {
  assert(n > 0 NEEDED(&& n % 32 == 0));
  afterExit<<<(n + 127) / 128, 128>>>(in, out, n);
}

void launchRows(int *in, int *out, int rows) {
  const int cells = TWIN(32 * rows, rows);
  assert(cells > 0);
  computedSize<<<(cells + 127) / 128, 128>>>(in, out, cells);
}

void launchFew(int *in, int *out, int few) {
  assert(few <= TWIN(40, 48));
  storedUnderSize<<<1, 48>>>(in, out, few);
}
