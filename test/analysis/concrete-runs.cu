// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include "Inputs/twins.h"

__global__ void resample(const float *in, float *out, float scale) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  NEEDED(__syncthreads();)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}on made-up data) [cuda-missing-barrier]
  out[threadIdx.x] = s[(int)floorf(threadIdx.x * scale)];
}

__global__ void staggered(const int *in, int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = in[threadIdx.x];
  NEEDED(__syncthreads();)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} blockIdx.x = 1{{.*}} [cuda-missing-barrier]
  out[blockIdx.x * 64 + threadIdx.x] = s[(threadIdx.x + 7 * blockIdx.x) % 64];
}

// A butterfly leaves the sum in every lane, and a shift down only in the first.
__global__ void warpSum(const float *in, float *out) {
  float sum = in[threadIdx.x];
  for (int d = 16; d > 0; d /= 2)
    sum += TWIN(__shfl_xor_sync, __shfl_down_sync)(~0u, sum, d);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-write-collision]
  *out = sum;
}

__global__ void untilSmall(float *x) {
  __shared__ float s[64];
  s[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (s[TWIN(0, threadIdx.x / 8)] * 2 < 1e-9f)
    return;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-divergent-barrier]
  __syncthreads();
  x[threadIdx.x] = 0;
}

__global__ void lastIsOne(float *v, int n) {
  for (int i = threadIdx.x; i < n; i += 64)
    v[i] *= 3;
  NEEDED(__syncthreads();)
  if (threadIdx.x == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
    v[n - 1] = 1;
}

// Made-up sizes would overlap these rows and halves; the host's do not.
__global__ void padded(const int *in, int width, int pitch) {
  extern __shared__ int rows[];
  for (int x = threadIdx.x; x < width + 2; x += 16)
    rows[threadIdx.y * pitch + x] = in[x] + threadIdx.y;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-write-collision]
  PLANTED(rows[1023] = threadIdx.x;)
}

__global__ void halves(float *a, int from, int to) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
  a[to + threadIdx.x] = a[TWIN(from, to) + 63 - threadIdx.x];
}

void launch(float *a, float *b, int *c, int *d, int m, int n, float f) {
  resample<<<1, 64>>>(a, b, f);
  staggered<<<n, 64>>>(c, d);
  warpSum<<<1, 32>>>(a, b);
  untilSmall<<<1, 64>>>(a);
  lastIsOne<<<1, 64>>>(a, n);
  padded<<<1, dim3(16, 4), 4096>>>(c, m, n);
  halves<<<1, 64>>>(a, m, n);
}
