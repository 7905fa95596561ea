// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include "../analysis/Inputs/twins.h"

__global__ void raggedTree(const float *in, float *out, int n) {
  __shared__ float part[64];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  if (i < n)
    part[t] = in[i];
  NEEDED(else part[t] = 0;)
  for (int d = 32; d; d /= 2) {
    __syncthreads();
    if (t < d)
      // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 reads part[32], which no thread of the block has written (with blockIdx.x = 2, n = 160) [cuda-unwritten-shared]
      part[t] += part[t + d];
  }
  if (t == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} note: thread 0 stores a result of the value here
    out[blockIdx.x] = part[0];
}

// The same, but the grid has whole blocks alone, or the size is always a multiple.
template <int> __global__ void wholeBlocks(const float *in, float *out, int n) {
  __shared__ float part[64];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  if (i < n)
    part[t] = in[i];
  __syncthreads();
  out[i] = part[63 - t];
}

__global__ void histogram(const unsigned *in, unsigned *out) {
  __shared__ unsigned bins[32];
  NEEDED(bins[threadIdx.x] = 0;)
  __syncthreads();
  for (int i = threadIdx.x; i < 1000000; i += 32)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 atomically updates an element of 'bins', which no thread
    atomicAdd(&bins[in[i] % 32], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void acrossWarps(const float *in, float *out) {
  __shared__ float ofWarp[32];
  if (threadIdx.x % 32 == 0)
    ofWarp[threadIdx.x / 32] = in[threadIdx.x];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread {{.*}} reads ofWarp[{{.*}}], which no thread
  float sum = ofWarp[threadIdx.x % 32];
  NEEDED(sum = threadIdx.x < 4 ? sum : 0;)
  for (int d = 16; d; d /= 2)
    sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x == 0)
    *out = sum;
}

// The host's limit fills the block, but a smaller size does not.
__global__ void belowTheLimit(const float *in, float *out, int n) {
  __shared__ float part[64];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  if (i < n)
    part[t] = in[i];
  NEEDED(else part[t] = 0;)
  __syncthreads();
  if (i < n)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 reads part[63], which no thread {{.*}} n = 96)
    out[i] = part[63 - t];
}

// Whichever way the data decides, the value goes on.
__global__ void inBothArms(const int *in, int *out) {
  __shared__ int half[64];
  const int t = threadIdx.x;
  if (t < 32)
    half[t] = in[t];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 32 reads half[32], which no thread
  int value = half[t];
  if (in[t] > 0)
    value = TWIN(0, value) + 1;
  out[t] = value;
}

// What is read and dropped is no fault, and neither is what a size or data may have filled.
__global__ void harmless(const float *in, float *out, int count) {
  __shared__ float some[64], sized[64], scattered[64];
  const int t = threadIdx.x;
  if (t < 32)
    some[t] = in[t];
  if (t < count)
    sized[t] = in[t];
  scattered[(int)in[t]] = 1;
  __syncthreads();
  const float value = some[t];
  if (t < 32)
    out[t] = value + sized[t] + scattered[t];
}

static void forSize(float *in, float *out, int n) { wholeBlocks<2><<<(n + 63) / 64, 64>>>(in, out, n); }

void launch(float *in, float *out, unsigned *keys, unsigned *counts, int n) {
  raggedTree<<<(n + 63) / 64, 64>>>(in, out, n);
  wholeBlocks<0><<<n / 64, 64>>>(in, out, n);
  const int padded = (n + 63) / 64 * 64;
  wholeBlocks<1><<<(padded + 63) / 64, 64>>>(in, out, padded);
  forSize(in, out, 128), forSize(in, out, 4096);
  histogram<<<1, 32>>>(keys, counts);
  acrossWarps<<<1, 128>>>(in, out);
  harmless<<<1, 64>>>(in, out, n);
  inBothArms<<<1, 64>>>((int *)keys, (int *)counts);
  if (n <= 128)
    belowTheLimit<<<(n + 63) / 64, 64>>>(in, out, n);
}
