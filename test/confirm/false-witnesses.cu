// Every claim here but the first is false, and none of those may be confirmed.
// RUN: %empty && cp %s claims.cu
// RUN: %exits 1 warptidy-with-markers confirm claims.cu '--checks=-*,cuda-witness' --on emulator --format json -o report.json
// RUN: %verdicts < report.json | FileCheck %s

#define CLAIM(kind) extern "C" __attribute__((annotate(kind))) __global__ void

// CHECK: unordered confirmed on {{.*}} thread 0's write {{.*}} thread 32's read {{.*}} ran in both orders
CLAIM("race") unordered(int *out) {
  __shared__ int cell[64];
writes: cell[threadIdx.x] = 1;
reads: out[threadIdx.x] = cell[threadIdx.x ^ 32];
}

// CHECK-NEXT: barrierBetween not-reproduced on {{.*}} the hold that would swap them gave up
CLAIM("race") barrierBetween(int *out) {
  __shared__ int cell[64];
writes: cell[threadIdx.x] = 1;
  __syncthreads();
reads: out[threadIdx.x] = cell[threadIdx.x ^ 32];
}

// CHECK-NEXT: syncwarpBetween not-reproduced on {{.*}} the hold that would swap them gave up
CLAIM("warp race") syncwarpBetween(int *out) {
  __shared__ int cell[64];
writes: cell[threadIdx.x] = 1;
  __syncwarp();
reads: out[threadIdx.x] = cell[threadIdx.x ^ 1];
}

// CHECK-NEXT: ownCells not-reproduced on {{.*}} no two threads met at one address
CLAIM("race") ownCells(int *out) {
  __shared__ int cell[64];
writes: cell[threadIdx.x] = 1;
reads: out[threadIdx.x] = cell[threadIdx.x];
}

// Locals of different threads have one address on a GPU.
// CHECK-NEXT: ownLocals inconclusive on {{.*}} nothing to watch
CLAIM("race") ownLocals(int *out, int at) {
  int own[8] = {};
writes: own[at % 8] = 1;
reads: int seen = own[(at * at) % 8];
  out[threadIdx.x] = seen;
}

// CHECK-NEXT: neverReached inconclusive on {{.*}} no thread reached it
CLAIM("race") neverReached(int *out, unsigned n) {
  if (out[200] == n && out[200] == n + 1) {
  writes: out[threadIdx.x] = 1;
  reads: int seen = out[threadIdx.x ^ 32];
    out[64 + threadIdx.x] = seen;
  }
}

// CHECK-NEXT: allArrive not-reproduced on {{.*}} the whole block arrived every time
CLAIM("divergence") allArrive(int *out, int n) {
  for (int i = 0; i < n; ++i) {
  waits: __syncthreads();
  }
  if (threadIdx.x > 40) return;
  out[threadIdx.x] = 1;
}

// A lane that has exited is not waited for.
// CHECK-NEXT: othersExited not-reproduced on {{.*}} every lane that the mask names arrived
CLAIM("mask") othersExited(int *out) {
  if (threadIdx.x % 32 > 7) return;
calls: out[threadIdx.x] = __ballot_sync(~0u, 1);
}

// CHECK-NEXT: sourcesPresent not-reproduced on {{.*}} every lane that was read from took part
CLAIM("source") sourcesPresent(int *out) {
  if (threadIdx.x % 32 > 7) return;
calls: out[threadIdx.x] = __shfl_down_sync(0xff, threadIdx.x, 4, 8);
}

// CHECK-NEXT: waitsForItsLanes not-reproduced on {{.*}} the hold that would swap them gave up
CLAIM("convergence") waitsForItsLanes(int *out) {
calls: out[threadIdx.x] = __shfl_sync(~0u, threadIdx.x, 0);
}

// CHECK-NEXT: countInRange not-reproduced on {{.*}} every count was in range
CLAIM("shift") countInRange(int *out) {
shifts: out[threadIdx.x] = 1u << threadIdx.x % 32;
}

// CHECK-NEXT: endless inconclusive on {{.*}} it ran too long
CLAIM("shift") endless(volatile int *out) {
  while (out[0] != 0x7654321 || out[1] == out[0]) {}
shifts: out[threadIdx.x] = 1u << threadIdx.x;
}

// CHECK-NEXT: crashes inconclusive on {{.*}} an illegal memory access
CLAIM("shift") crashes(int *out) {
  *(int *)size_t(8 + (out[0] & 8)) = 1;
shifts: out[threadIdx.x] = 1u << threadIdx.x;
}

int main() {
  int *out;
  cudaMalloc(&out, 4096);
  cudaMemset(out, 0, 4096);
  unordered<<<1, 64>>>(out);
  barrierBetween<<<1, 64>>>(out);
  syncwarpBetween<<<1, 64>>>(out);
  ownCells<<<1, 64>>>(out);
  neverReached<<<1, 64>>>(out, 6);
  allArrive<<<1, 64>>>(out, 3);
  othersExited<<<1, 64>>>(out);
  sourcesPresent<<<1, 64>>>(out);
  waitsForItsLanes<<<1, 64>>>(out);
  countInRange<<<1, 64>>>(out);
}
