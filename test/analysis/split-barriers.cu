// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include "Inputs/twins.h"
#include "Inputs/ptx.h"

__global__ void halves(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  meet(1 + threadIdx.x / 64, 64);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
  a[threadIdx.x] = s[threadIdx.x ^ TWIN(32, 64)];
}

// The consumer stands first, so the order of the text says nothing.
__global__ void handOver(const int *in, int *out, int rounds) {
  __shared__ int s[32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 32) {
    for (int k = 0; k < rounds; ++k) {
      meet(1, 64);
      PLANTED(signal(2, 64);)
      out[k * 32 + lane] = s[31 - lane];
      NEEDED(signal(2, 64);)
    }
  } else {
    for (int k = 0; k < rounds; ++k) {
      // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
      s[lane] = in[k * 32 + lane];
      signal(1, 64);
      meet(2, 64);
    }
  }
}

__global__ void ring(const int *in, int *out, int tiles) {
  __shared__ __align__(128) int s[4][64];
  __shared__ Gate full[4], empty[4];
  if (threadIdx.x < 4) {
    open(full[threadIdx.x], 1);
    open(empty[threadIdx.x], 2);
  }
  __syncthreads();
  if (threadIdx.x == 64) {
    for (int k = 0; k < tiles; ++k) {
      NEEDED(pass(empty[k % 4], (k / 4 & 1) ^ 1);)
      expect(full[k % 4], 256);
      fetchAll(s[k % 4], in + k * 64, 256, full[k % 4]);
    }
  } else if (threadIdx.x < 64) {
    for (int k = 0; k < tiles; ++k) {
      pass(full[k % 4], k / 4 & 1);
      // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} the asynchronous copy of thread 64 {{.*}} [cuda-async-copy]
      out[k * 64 + threadIdx.x] = s[k % 4][63 - threadIdx.x];
      __syncwarp();
      if (threadIdx.x % 32 == 0)
        arrive(empty[k % 4]);
    }
  }
}

__global__ void uninitialised(int *a) {
  __shared__ Gate gate;
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(shared(&gate)));
  NEEDED(__syncthreads();)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(&gate)));
}

__global__ void tooFew() {
  if (threadIdx.x < 64)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 waits at this named barrier for ever: 32 of the 96 arrivals {{.*}} [cuda-divergent-barrier]
    asm volatile("bar.sync 1, %0;" ::"n"(TWIN(64, 96)));
  __syncthreads();
}

// The hardware counts the last, partial warp as a whole one.
__global__ void ragged() {
  if (threadIdx.x >= 32)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} for ever{{.*}} [cuda-divergent-barrier]
    asm volatile("barrier.sync 1, %0;" ::"n"(TWIN(64, 96)));
  __syncthreads();
}

__global__ void shortCopy(const int *in, int *out) {
  __shared__ __align__(128) int s[64];
  __shared__ Gate gate;
  if (threadIdx.x == 0) {
    open(gate, 1);
    expect(gate, TWIN(256, 512));
    fetchAll(s, in, 256, gate);
  }
  __syncthreads();
  for (int done = 0; !done;)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} it expects 256 bytes more than are copied [cuda-divergent-barrier]
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(shared(&gate)));
  out[threadIdx.x] = s[threadIdx.x];
}

void launch(int *a, int *b, int n) {
  halves<<<1, 128>>>(a);
  handOver<<<1, 64>>>(a, b, n);
  ring<<<1, 96>>>(a, b, n);
  uninitialised<<<1, 64>>>(a);
  tooFew<<<1, 128>>>();
  ragged<<<1, 72>>>();
  shortCopy<<<1, 64>>>(a, b);
}
