// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RUN: %if toolkit %{ warptidy check --checks=-cuda-unchecked-* %s 2>&1 | %check_only --check-prefix=RIGHT %}
// RUN: %if toolkit %{ not warptidy check --checks=-cuda-unchecked-* %s -- -DFAULTY | %check_only %}
// RIGHT: {{^}}0 findings

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <mma.h>
#include "Inputs/twins.h"
namespace cg = cooperative_groups;
using namespace nvcuda;

__global__ void barrier(const int *in, int *out) {
  __shared__ int s[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0)
    init(&gate, blockDim.x);
  block.sync();
  cuda::memcpy_async(block, s, in, sizeof s, gate);
  auto token = gate.arrive();
  NEEDED(gate.wait(static_cast<decltype(token) &&>(token));)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  out[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void ownPipeline(const int *in, int *out) {
  __shared__ int s[2][64];
  auto pipe = cuda::make_pipeline();
  for (int k = 0; k < 2; ++k) {
    pipe.producer_acquire();
    cuda::memcpy_async(&s[k][threadIdx.x], in + k * 64 + threadIdx.x, sizeof(int), pipe);
    pipe.producer_commit();
  }
  pipe.consumer_wait();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} its own asynchronous copy {{.*}} [cuda-async-copy]
  out[threadIdx.x] = s[TWIN(0, 1)][threadIdx.x];
  pipe.consumer_release();
}

__global__ void neverReleased(const int *in, int *out) {
  __shared__ int s[64];
  auto pipe = cuda::make_pipeline();
  for (int k = 0; k < 3; ++k) {
    pipe.producer_acquire();
    cuda::memcpy_async(&s[threadIdx.x], in + k * 64 + threadIdx.x, sizeof(int), pipe);
    pipe.producer_commit();
    NEEDED(pipe.consumer_wait();)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} its own asynchronous copy {{.*}} [cuda-async-copy]
    out[threadIdx.x] += s[threadIdx.x];
  }
}

__global__ void blockPipeline(const int *in, int *out, int tiles) {
  __shared__ int s[64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  for (int k = 0; k < tiles; ++k) {
    pipe.producer_acquire();
    cuda::memcpy_async(block, s, in + k * 64, sizeof s, pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    PLANTED(pipe.consumer_release();)
    out[k * 64 + threadIdx.x] = s[63 - threadIdx.x];
    NEEDED(pipe.consumer_release();)
  }
  // CHECK: :[[@LINE-7]]:{{.*}} warning: {{.*}} may still be reading it {{.*}}[cuda-missing-barrier]
}

__global__ void __cluster_dims__(2, 1, 1) neighbour(int *a) {
  __shared__ int s[64];
  const cg::cluster_group cluster = cg::this_cluster();
  s[threadIdx.x] = a[blockIdx.x * 64 + threadIdx.x];
  TWIN(cluster.sync(), __syncthreads());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of another block of the cluster {{.*}} [cuda-missing-barrier]
  a[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(s, cluster.block_rank() ^ 1)[threadIdx.x];
  cluster.sync();
}

__global__ void __cluster_dims__(2, 1, 1) leaver(int *a) {
  __shared__ int s[64];
  const cg::cluster_group cluster = cg::this_cluster();
  s[threadIdx.x] = 1;
  cluster.sync();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 reads s[0] of another block of the cluster, which may have ended
  a[threadIdx.x] = cluster.map_shared_rank(s, 0)[threadIdx.x];
  NEEDED(cluster.sync();)
}

__global__ void tiles(const half *in, float *out) {
  __shared__ __align__(32) half s[16][40];
  if (threadIdx.x >= 32)
    for (int row = 0; row < 16; ++row)
      s[row][threadIdx.x - 16] = in[row];
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  if (threadIdx.x < 32)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
    wmma::load_matrix_sync(a, &s[0][TWIN(0, 8)], 40);
}

__global__ void rows(const unsigned *in, unsigned *out) {
  __shared__ __align__(16) unsigned s[32];
  const unsigned base = __cvta_generic_to_shared(s);
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(base + 4 * threadIdx.x), "r"(in[threadIdx.x]));
  NEEDED(__syncwarp();)
  unsigned got;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-warp-synchronous]
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(got) : "r"(base + 16 * threadIdx.x));
  // The whole warp has made that read.
  s[threadIdx.x] = out[threadIdx.x] = got;
}

void launch(int *a, int *b, half *h, float *f, unsigned *u, unsigned *v, int n) {
  barrier<<<1, 64>>>(a, b);
  ownPipeline<<<1, 64>>>(a, b);
  blockPipeline<<<1, 64>>>(a, b, n);
  neighbour<<<2, 64>>>(a);
  leaver<<<2, 64>>>(a);
  tiles<<<1, 48>>>(h, f);
  rows<<<1, 32>>>(u, v);
}
