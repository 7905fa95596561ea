// What mbarriers, clusters and the matrix instructions order, and barriers that can never complete.
// RUN: warptidy-nvcc --cuda-path none %s -o %t
// RUN: %t && env WARPTIDY_SCHEDULE=serial %t && env WARPTIDY_SCHEDULE=random %t
// RUN: warptidy-nvcc --cuda-path none -DFAULTY %s -o %t.faulty
// RUN: not %t.faulty 2>&1 | %check_only
// RUN: not env WARPTIDY_SCHEDULE=serial %t.faulty 2>&1 | %check_only
// RUN: not env WARPTIDY_SCHEDULE=random %t.faulty 2>&1 | %check_only
// RUN: not %t.faulty 0 2>&1 | FileCheck %s --check-prefix=ARRIVALS
// RUN: not %t.faulty 1 2>&1 | FileCheck %s --check-prefix=BYTES
// RUN: not %t.faulty 2 2>&1 | FileCheck %s --check-prefix=NAMED
// RUN: not %t.faulty 3 2>&1 | FileCheck %s --check-prefix=CLUSTER
// RUN: for which in 0 1 2 3; do %t $which || exit 1; done
#include "Inputs/conformance/mbarriers.h"
#include "Inputs/twins.h"
#include <cooperative_groups.h>
#include <mma.h>

#define T threadIdx.x
using cooperative_groups::this_cluster;

// CHECK: warning: {{.*}} shared 'apart' {{.*}} [cuda-missing-barrier]
__global__ void otherObject(int *data) {
  __shared__ int apart[64];
  __shared__ uint64_t gates[2];
  if (T < 2)
    initialise(gates + T, 32);
  __syncthreads();
  apart[T] = T;
  arrive(gates + T / 32);
  await(gates + (T / 32 ^ TWIN(1, 0)), 0);
  data[T] = apart[T ^ 32];
}

// CHECK: warning: {{.*}} shared 'late' {{.*}} [cuda-missing-barrier]
__global__ void writeAfterArrival(int *data) {
  __shared__ int late[64];
  __shared__ uint64_t gate;
  if (T == 0)
    initialise(&gate, 64);
  __syncthreads();
  TWIN((late[T] = T, arrive(&gate)), (arrive(&gate), late[T] = T));
  await(&gate, 0);
  data[T] = late[T ^ 32];
}

// CHECK: warning: {{.*}} shared 'fresh' {{.*}} [cuda-missing-barrier]
__global__ void earlyUse(int *) {
  __shared__ uint64_t fresh;
  if (T == 32)
    initialise(&fresh, 32);
  NEEDED(__syncthreads());
  if (T < 32)
    arrive(&fresh);
}

__device__ int loadRows(const void *row) {
  int pair;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(pair) : "r"(inShared(row)));
  return pair;
}

// CHECK: warning: {{.*}} shared 'rows' {{.*}} [cuda-missing-barrier]
__global__ void rowsOfOtherWarp(int *data) {
  __shared__ int4 rows[64];
  rows[T] = {};
  NEEDED(__syncthreads());
  data[T] = loadRows(rows + (T ^ 32));
}

// One lane can speak for its warp's ldmatrix, but not for its plain reads.
// CHECK: warning: {{.*}} shared 'reused' {{.*}} [cuda-missing-barrier]
__global__ void oneLaneReleases(int *data) {
  __shared__ int4 reused[8];
  __shared__ uint64_t gate;
  if (T < 8)
    reused[T] = {};
  if (T == 0)
    initialise(&gate, 1);
  __syncthreads();
  if (T < 32)
    data[T] = TWIN(loadRows(reused + T % 8), reused[T % 8].x);
  if (T == 0)
    arrive(&gate);
  if (T == 32)
    await(&gate, 0), reused[5].x = 1;
}

// CHECK: warning: {{.*}} shared 'tile' {{.*}} [cuda-warp-synchronous]
__global__ void storedFragment(int *data) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) int tile[2][256];
  fragment<accumulator, 16, 16, 16, int> sum;
  fill_fragment(sum, 1);
  store_matrix_sync(tile[T / 32], sum, 16, mem_row_major);
  NEEDED(__syncwarp());
  data[T] = tile[T / 32][T % 32];
}

// CHECK: warning: {{.*}} shared 'lent' {{.*}} [cuda-missing-barrier]
__global__ void __cluster_dims__(2) blockBarrierInCluster(int *data) {
  __shared__ int lent[64];
  this_cluster().sync();
  lent[T] = T;
  TWIN(this_cluster().sync(), __syncthreads());
  data[blockIdx.x * 64 + T] = this_cluster().map_shared_rank(lent, ~blockIdx.x & 1)[T];
  this_cluster().sync();
}

__global__ void __cluster_dims__(2) neighbourStarts(int *) {
  __shared__ int held[64];
  NEEDED(this_cluster().sync());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} writes the shared memory of block {{.}}, which may not have started [cuda-missing-barrier]
  this_cluster().map_shared_rank(held, ~blockIdx.x & 1)[T] = T;
  this_cluster().sync();
}

__global__ void __cluster_dims__(2) neighbourEnds(int *data) {
  __shared__ int held[64];
  held[T] = T;
  this_cluster().sync();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} reads the shared memory of block {{.}}, which may have ended [cuda-missing-barrier]
  data[blockIdx.x * 64 + T] = this_cluster().map_shared_rank(held, ~blockIdx.x & 1)[T];
  NEEDED(this_cluster().sync());
}

// ARRIVALS: waits for the mbarrier at byte 0 of shared 'gate' (8 bytes), which can never complete: it has 64 of its 65 arrivals [cuda-divergent-barrier]
__global__ void tooFewArrivals(int *) {
  __shared__ uint64_t gate;
  if (T == 0)
    initialise(&gate, TWIN(64, 65));
  __syncthreads();
  arrive(&gate);
  await(&gate, 0);
}

// BYTES: can never complete: its copies bring 16 bytes fewer than it expects [cuda-divergent-barrier]
__global__ void tooFewBytes(int *data) {
  __shared__ int4 held[2];
  __shared__ uint64_t gate;
  if (T == 0)
    initialise(&gate, 1), arriveAndExpect(&gate, 32), bulkLoad(held, data, TWIN(32, 16), &gate);
  __syncthreads();
  await(&gate, 0);
}

// NAMED: thread 32 waits for barrier 1, which can never complete: it has 32 of its 64 threads [cuda-divergent-barrier]
__global__ void otherNumber(int *) {
  if (T < 32)
    asm volatile("bar.arrive %0, 64;" ::"n"(TWIN(1, 2)));
  else
    asm volatile("bar.sync 1, 64;");
}

// CLUSTER: waits for the barrier of its cluster, which can never complete: it has 64 of its 128 threads [cuda-divergent-barrier]
__global__ void __cluster_dims__(2) waitWithoutArrival(int *) {
  if (TWIN(true, blockIdx.x % 2))
    this_cluster().barrier_arrive();
  this_cluster().barrier_wait();
}

int main(int count, char **words) {
  void (*stuck[])(int *) = {tooFewArrivals, tooFewBytes, otherNumber, waitWithoutArrival};
  if (count > 1)
    return launch(stuck[atoi(words[1])], words[1][0] == '3' ? 2 : 1, 64), 0;
  for (auto kernel : {otherObject, writeAfterArrival, earlyUse, rowsOfOtherWarp, oneLaneReleases, storedFragment})
    launch(kernel, 1, 64);
  for (auto kernel : {blockBarrierInCluster, neighbourStarts, neighbourEnds})
    launch(kernel, 4, 64);
}
