// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: (%{check} --format json; true) > %t.json
// RUN: python3 %S/Inputs/proofs.py < %t.json | FileCheck %s --match-full-lines
// RUN: (warptidy merge --format json %t.json; true) | cmp - %t.json
// RUN: (%{check} 2>&1; true) | grep '; 4 kernels proved'
// RUN: (%{check} --format html; true) | grep -E '"name":"tile"[^}]*"proved":true,"blocks":\["128","64"\]'
// RUN: not %{check} --format json -- -DFAULTY > %t.json
// RUN: python3 %S/Inputs/proofs.py < %t.json | not grep proved

#include "Inputs/twins.h"

// CHECK: tile: proved for 128 64
__global__ void tile(float *a) {
  __shared__ float s[128];
  s[threadIdx.x] = a[blockIdx.x * blockDim.x + threadIdx.x];
  NEEDED(__syncthreads();)
  a[blockIdx.x * blockDim.x + threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
}

// CHECK: gridStride: proved for 256
__global__ void gridStride(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += TWIN(blockDim.x * gridDim.x, 100))
    a[i] *= 2;
}

// The fault would show in the thousandth iteration only.
// CHECK: tiles: proved for 64
__global__ void tiles(const float *in, float *out, int n) {
  __shared__ float s[64];
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    s[threadIdx.x] = in[k * 64 + threadIdx.x];
    __syncthreads();
    sum += s[63 - threadIdx.x];
    if (TWIN(true, k != 1000))
      __syncthreads();
  }
  out[threadIdx.x] = sum;
}

// CHECK: inWarps: proved for 64
__global__ void inWarps(int *a) {
  __shared__ int s[64];
  s[threadIdx.x] = a[threadIdx.x];
  __syncwarp();
  a[threadIdx.x] = s[threadIdx.x ^ TWIN(1, 32)];
}

// CHECK: scatter: open race
__global__ void scatter(int *a, const int *to) { a[to[threadIdx.x]] = threadIdx.x; }

// CHECK: byParameter: open shift
__global__ void byParameter(unsigned *a, int bits) { a[threadIdx.x] >>= bits; }

// CHECK: neverLaunched: open launch
__global__ void neverLaunched(int *a) { a[threadIdx.x] = 1; }

// CHECK: throughPtx: open untraced-access
__global__ void throughPtx(int *a) { asm volatile("st.global.u32 [%0], %1;" ::"l"(a), "r"(threadIdx.x)); }

void launch(float *a, float *b, int *c, int *d, unsigned *e, int n) {
  tile<<<4, 64>>>(a);
  tile<<<2, 128>>>(a);
  gridStride<<<n, 256>>>(a, n);
  tiles<<<1, 64>>>(a, b, n);
  inWarps<<<1, 64>>>(c);
  scatter<<<1, 64>>>(c, d);
  byParameter<<<1, 64>>>(e, n);
  throughPtx<<<1, 64>>>(c);
}

// Each of these would be right in a block of 64, but may get another.
// CHECK: handedOn: open launch
__global__ void handedOn(int *a) { a[threadIdx.x % 64] = threadIdx.x; }
// CHECK: resized: open {{.*}}launch{{.*}}
__global__ void resized(int *a) { a[threadIdx.x] = 1; }

// A late iteration raises the flag that lets the race happen.
// CHECK: lateFlag: open {{.*}}
__global__ void lateFlag(int *a, int n) {
  __shared__ int armed, fired;
  armed = fired = 0;
  for (int k = 0; k < n; ++k) {
    __syncthreads();
    if (fired) a[0] = threadIdx.x;
    const bool wasArmed = armed;
    __syncthreads();
    if (wasArmed) fired = 1;
    if (k == 2000) armed = 1;
  }
}

void launchElsewhere(void (*kernel)(int *));
void launchOthers(int *a, int n, int threads) {
  handedOn<<<1, 64>>>(a);
  launchElsewhere(handedOn);
  if (threads == 64) {
    threads *= n;
    resized<<<1, threads>>>(a);
  }
  lateFlag<<<1, 64>>>(a, n);
}
