// DEFINE: %{check} = warptidy check --cuda-path none --checks='-*,cuda-missing-barrier' %s
// RUN: not %{check} | %check_only
// RUN: not %{check} -- -DFAULTY | %check_only --check-prefixes=CHECK,FAULTY

#include "../analysis/Inputs/twins.h"

__global__ void readAfterWrite(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  a[threadIdx.x] = s[127 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread [[#]] reads s{{\[[0-9]+\]}} while thread [[#]] of another warp may still be writing it [cuda-missing-barrier] (high severity)
  // CHECK: :[[@LINE-3]]:3: note: thread [[#]] writes it here
}
void launch(int *a) { readAfterWrite<<<1, 128>>>(a); }
// CHECK: :[[@LINE-1]]:[[#]]: note: launched here with a block of 128 threads

__global__ void writeAfterRead(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  int first = s[0];
  s[threadIdx.x] -= first;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread 0 writes s[0] while thread [[#]] of another warp may still be reading it
}

__global__ void inGlobalMemory(float *a) {
  a[threadIdx.x] /= a[0];
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread 0 writes a[0] while thread [[#]] of another warp may still be reading it
}

__global__ void everyThreadClears(const int *a, int *out) {
  __shared__ int total;
  total = 0;
  atomicAdd(&total, a[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread [[#]] atomically updates total while thread [[#]] of another warp may still be writing it
  __syncthreads();
  *out = total;
}

__global__ void fenceIsNoBarrier(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  __threadfence_block();
  __syncwarp();
  a[threadIdx.x] = s[127 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} of another warp
}

__global__ void membersOfAUnion(float *a) {
  __shared__ union {
    float wide[128];
    short narrow[128];
  } u;
  u.wide[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  float v = u.wide[127 - threadIdx.x];
  u.narrow[threadIdx.x] = v;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} of another warp may still be reading it
}

__global__ void slicesOverlap(int *a) {
  extern __shared__ char pool[];
  int *first = (int *)pool, *second = (int *)(pool + blockDim.x);
  first[threadIdx.x] = a[threadIdx.x];
  second[threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} of another warp may still be writing it
}

// The rest must stay silent.

__global__ void ordered(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  if (NEEDED(__syncthreads_count)(s[threadIdx.x]))
    a[threadIdx.x] = s[127 - threadIdx.x];
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-missing-barrier]
}

// Its twin is 'slicesOverlap'.
__global__ void disjointSlices(int *a) {
  extern __shared__ char pool[];
  int *first = (int *)pool, *second = first + blockDim.x;
  first[threadIdx.x] = a[threadIdx.x];
  second[threadIdx.x] = 0;
}

__global__ void sameValueFromAll(int *a, int n) {
  __shared__ int limit;
  PLANTED(if (threadIdx.x == 0)) limit = 2 * n;
  a[threadIdx.x] = limit;
  // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-missing-barrier]
}

__global__ void parametersAreDistinct(const int *in, int *out) {
  out[threadIdx.x] = TWIN(in, out)[threadIdx.x + 64];
  // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-missing-barrier]
}
void launch(int *in, int *out) { parametersAreDistinct<<<1, 128>>>(in, out); }

__global__ void reverseInPlace(int *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 2) {
    int old = a[i];
    a[i] = a[TWIN(n - 1 - i, i + 1)];
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-missing-barrier]
    a[n - 1 - i] = old;
  }
}

__global__ void warpsTakeTurns(int *a) {
  __shared__ int s[32];
  if (threadIdx.x < 32)
    s[threadIdx.x] = 0;
  for (int w = 0; w < blockDim.x / 32; ++w) {
    NEEDED(__syncthreads());
    if (threadIdx.x / 32 == w)
      s[threadIdx.x % 32] += a[threadIdx.x];
      // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-missing-barrier]
  }
}

// A store of what is there already is harmless, but only where it was made before.
__global__ void __launch_bounds__(64) storesAgain(int *a) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = t;
  __syncthreads();
  if (TWIN(true, t >= 32))
    s[t] = 3 * t;
  __syncthreads();
  a[t] = s[t ^ 32];
  s[t] = 3 * t;
  // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-missing-barrier]
}
