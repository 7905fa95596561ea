// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include "Inputs/twins.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>
#include "Inputs/ptx.h"
namespace cg = cooperative_groups;

__global__ void own(const int *in, int *out) {
  __shared__ int s[64];
  fetch(&s[threadIdx.x], in + threadIdx.x);
  NEEDED(commit();)
  await<0>();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 reads s[0] while its own asynchronous copy may still be writing it [cuda-async-copy]
  out[threadIdx.x] = s[threadIdx.x];
}

__global__ void lateWait(const int *in, int *out) {
  __shared__ int s[64];
  fetch(&s[threadIdx.x], in + threadIdx.x);
  commit();
  __syncthreads();
  await<0>();
  NEEDED(__syncthreads();)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
  out[threadIdx.x] = s[63 - threadIdx.x];
  // CHECK: note: it waits for the copy here
}

__global__ void threeStages(const int *in, int *out, int tiles) {
  __shared__ int s[3][64];
  for (int k = 0; k < 2; ++k) {
    fetch(&s[k][threadIdx.x], in + k * 64 + threadIdx.x);
    commit();
  }
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    await<TWIN(1, 2)>();
    __syncthreads();
    if (k + 2 < tiles)
      fetch(&s[(k + 2) % 3][threadIdx.x], in + (k + 2) * 64 + threadIdx.x);
    commit();
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
    sum += s[k % 3][63 - threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

// With no newer group, the wait leaves the last one pending.
__global__ void lastTile(const int *in, int *out, int tiles) {
  __shared__ int s[2][64];
  fetch(&s[0][threadIdx.x], in + threadIdx.x);
  commit();
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    if (k + 1 < tiles) {
      fetch(&s[(k + 1) % 2][threadIdx.x], in + (k + 1) * 64 + threadIdx.x);
      commit();
      await<1>();
    } else {
      await<TWIN(0, 1)>();
    }
    __syncthreads();
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}tiles = 1{{.*}} [cuda-async-copy]
    sum += s[k % 2][63 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void drain(const int *in, int *out, int tiles) {
  __shared__ int s[3][64];
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    fetch(&s[k % 3][threadIdx.x], in + k * 64 + threadIdx.x);
    commit();
    await<1>();
    __syncthreads();
  }
  NEEDED(await<0>();)
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  out[threadIdx.x] = sum + s[(tiles + 2) % 3][63 - threadIdx.x];
}

__global__ void refill(const int *in, int *out, int tiles) {
  __shared__ int s[64];
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: the copy of thread {{.*}} may still be reading it {{.*}}[cuda-missing-barrier]
    __pipeline_memcpy_async(&s[threadIdx.x], in + k * 64 + threadIdx.x, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    sum += s[63 - threadIdx.x];
    NEEDED(__syncthreads();)
  }
  out[threadIdx.x] = sum;
}

__global__ void guarded(const int *in, int *out, int n) {
  __shared__ int s[64];
  if (threadIdx.x == 0)
    s[0] = 0;
  asm volatile("{ .reg .pred p; .reg .u64 wide; .reg .u32 at; setp.ne.b32 p, %0, 0;\n"
               "cvta.to.shared.u64 wide, %1; cvt.u32.u64 at, wide;\n"
               "@p cp.async.ca.shared.global [at + 4], [%2], 4; }"
               ::"r"(int(threadIdx.x == 3)), "l"(s), "l"(in));
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread {{.*}} reads s[1] while the asynchronous copy of thread 3 {{.*}}[cuda-async-copy]
  out[threadIdx.x] = s[TWIN(0, 1)];
}

__global__ void together(const int *in, int *out) {
  __shared__ int s[256];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, s, in, sizeof s);
  TWIN(cg::wait(block), block.sync());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  out[threadIdx.x] = s[255 - threadIdx.x];
}

__global__ void source(int *out) {
  __shared__ __align__(128) int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256;" ::"l"(out), "r"(shared(s)));
    asm volatile("cp.async.bulk.commit_group;");
    asm volatile(TWIN("cp.async.bulk.wait_group.read 0;", "cp.async.wait_all;"));
  }
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} may still be reading it [cuda-async-copy]
  s[threadIdx.x] = 2;
}

void launch(int *a, int *b, int n) {
  own<<<1, 64>>>(a, b);
  lateWait<<<1, 64>>>(a, b);
  threeStages<<<1, 64>>>(a, b, n);
  lastTile<<<1, 64>>>(a, b, n);
  drain<<<1, 64>>>(a, b, n);
  refill<<<1, 64>>>(a, b, n);
  guarded<<<1, 64>>>(a, b, n);
  together<<<1, 64>>>(a, b);
  source<<<1, 64>>>(b);
}
