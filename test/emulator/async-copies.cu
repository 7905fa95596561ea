// When an asynchronous copy is over, and for whom.
// RUN: warptidy-nvcc --cuda-path none %s -o %t
// RUN: %t && env WARPTIDY_SCHEDULE=serial %t && env WARPTIDY_SCHEDULE=random %t
// RUN: warptidy-nvcc --cuda-path none -DFAULTY %s -o %t.faulty
// RUN: not %t.faulty 2>&1 | %check_only
// RUN: not env WARPTIDY_SCHEDULE=serial %t.faulty 2>&1 | %check_only
// RUN: not env WARPTIDY_SCHEDULE=random %t.faulty 2>&1 | %check_only
#include "Inputs/conformance/mbarriers.h"
#include "Inputs/twins.h"
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#define FETCH(to, from) __pipeline_memcpy_async(&to, &from, sizeof(int)), __pipeline_commit()
#define T threadIdx.x

__global__ void noWait(int *data) {
  __shared__ int held[64];
  FETCH(held[T], data[T]);
  NEEDED(__pipeline_wait_prior(0));
  __syncthreads();
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread {{.*}} reads byte {{.*}} of shared 'held' (256 bytes) while an asynchronous copy may still be writing it [cuda-async-copy]
  // CHECK-NEXT: :[[@LINE-4]]:{{.*}} note: thread {{.*}} starts the copy here
  data[64 + T] = held[63 - T];
}

__global__ void waitAfterBarrier(int *data) {
  __shared__ int held[64];
  FETCH(held[T], data[T]);
  NEEDED(__pipeline_wait_prior(0));
  __syncthreads();
  __pipeline_wait_prior(0);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  data[64 + T] = held[63 - T];
}

// A copy lands no sooner than it must, so the value is stale too.
__global__ void oneGroupShort(int *data) {
  __shared__ int held[2][64];
  held[0][T] = held[1][T] = 7;
  FETCH(held[0][T], data[T]);
  FETCH(held[1][T], data[T]);
  __pipeline_wait_prior(1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  data[64 + T] = held[TWIN(0, 1)][T];
  if (data[64 + T] != TWIN(0, 7))
    __trap();
}

__global__ void uncommitted(int *data) {
  __shared__ int held[64];
  __pipeline_memcpy_async(held + T, data + T, sizeof(int));
  NEEDED(__pipeline_commit());
  __pipeline_wait_prior(0);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  data[64 + T] = held[T];
}

// The warp that reads runs before the one that copies, or after it.
__global__ void neitherWaitNorBarrier(int *data) {
  __shared__ int held[32];
  if (T >= 32)
    FETCH(held[T - 32], data[T]);
  NEEDED(cooperative_groups::wait(cooperative_groups::this_thread_block()));
  // CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  if (T < 32)
    data[64 + T] = held[T];
}

// A copy that starts too early needs a barrier, not a wait.
__global__ void earlyRefill(int *data) {
  __shared__ int held[64];
  for (int round = 0; round < 2; ++round) {
    FETCH(held[T], data[round * 64 + T]);
    __pipeline_wait_prior(0);
    __syncthreads();
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-missing-barrier]
    data[128 + T] += held[T ^ 32];
    NEEDED(__syncthreads());
  }
}

__global__ void sourceChanged(int *data) {
  __shared__ __align__(16) int held[64];
  held[T] = T;
  fenceForCopies();
  __syncthreads();
  if (T == 0)
    bulkStore(data, held, sizeof held);
  NEEDED(asm volatile("cp.async.bulk.wait_group.read 0;"));
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} writes {{.*}} may still be reading it [cuda-async-copy]
  held[T] = 0;
}

__global__ void onlySourceAwaited(int *data) {
  __shared__ __align__(16) int held[4];
  if (T)
    return;
  *(int4 *)held = {};
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16; cp.async.bulk.commit_group;" ::"l"(data), "r"(inShared(held)));
  asm volatile("cp.async.bulk.wait_group.read 0;" NEEDED("cp.async.bulk.wait_group 0;"));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  data[9] = data[1];
}

template <class Wait> __device__ int fetchInBulk(int *data, Wait wait) {
  __shared__ __align__(16) int held[2][64];
  __shared__ uint64_t full[2];
  if (T == 0)
    for (int i = 0; i < 2; ++i) {
      initialise(full + i, 1);
      arriveAndExpect(full + i, 256);
      bulkLoad(held[i], data, 256, full + i);
    }
  __syncthreads();
  return wait(full, held[1]);
}

__global__ void otherBarrier(int *data) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  data[64 + T] = fetchInBulk(data, [](uint64_t *full, int *held) { return await(full + TWIN(1, 0), 0), held[T]; });
}

__global__ void otherParity(int *data) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  data[64 + T] = fetchInBulk(data, [](uint64_t *full, int *held) { return await(full + 1, TWIN(0, 1)), held[T]; });
}

__global__ void oneThreadWaits(int *data) {
  data[64 + T] = fetchInBulk(data, [](uint64_t *full, int *held) {
    if (T == 0)
      await(full + 1, 0);
    NEEDED(__syncthreads());
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
    return held[T];
  });
}

__global__ void untracked(int *data) {
  __shared__ int held[64];
  __shared__ __mbarrier_t gate;
  if (T == 0)
    __mbarrier_init(&gate, 64);
  __syncthreads();
  FETCH(held[T], data[T]);
  NEEDED(__pipeline_arrive_on(&gate));
  for (const auto token = __mbarrier_arrive(&gate); !__mbarrier_test_wait(&gate, token);)
    ;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-async-copy]
  data[64 + T] = held[63 - T];
}

// Copies of the same bytes to the same place do each other no harm.
__global__ void repeated(int *data) {
  __shared__ int held[2];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-write-collision]
  FETCH(held[T % 2], data[T % TWIN(2, 4)]);
  __pipeline_wait_prior(0);
}

// CHECK-NOT: error:
int main() {
  for (auto kernel : {noWait, waitAfterBarrier, oneGroupShort, uncommitted, neitherWaitNorBarrier, earlyRefill, sourceChanged,
                      onlySourceAwaited, otherBarrier, otherParity, oneThreadWaits, untracked, repeated})
    launch(kernel, 1, 64);
}
