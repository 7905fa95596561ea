// Experiments on kernels with asynchronous copies, matrix loads, mbarriers and named barriers.
// RUN: %empty && cp %s protocols.cu && cp %emulated/conformance/buffers.h %emulated/conformance/mbarriers.h .
// RUN: %exits 1 warptidy confirm protocols.cu --cuda-path none '--checks=-cuda-unchecked-*' --on emulator --format json -o report.json
// RUN: %verdicts < report.json | FileCheck %s
#include "mbarriers.h"
#include <cuda_pipeline.h>

#define FETCH(to, from) __pipeline_memcpy_async(&to, &from, sizeof(int)), __pipeline_commit()

// CHECK: confirmed on {{.*}}'s copy on {{.*}} both orders{{.*}} the output differs{{.*}} repaired not-reproduced: {{.*}} are ordered
__global__ void barrierAlone(const int *in, int *out) {
  __shared__ int held[64];
  held[threadIdx.x] = 0;
  FETCH(held[threadIdx.x], in[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = held[63 - threadIdx.x];
}

// CHECK-NEXT: confirmed on {{.*}}'s copy on {{.*}} both orders{{.*}} the output differs{{.*}} repaired not-reproduced: {{.*}} are ordered
__global__ void waitAfterBarrier(const int *in, int *out) {
  __shared__ int held[64];
  held[threadIdx.x] = 0;
  asm volatile("{ .reg .pred p; .reg .u64 to; setp.lt.u32 p, %2, 48; cvta.to.shared.u64 to, %0;"
               "@p cp.async.ca.shared.global [to], [%1+4], 4; cp.async.commit_group; }"
               ::"l"(held + threadIdx.x), "l"(in + threadIdx.x), "r"(threadIdx.x) : "memory");
  __syncthreads();
  asm volatile("cp.async.wait_group 0;" ::: "memory");
  out[threadIdx.x] = held[(threadIdx.x + 32) % 48];
}

// Only the last round is wrong.
// CHECK-NEXT: confirmed on {{.*}}'s copy on {{.*}} both orders{{.*}} the output differs{{.*}} repaired not-reproduced: {{.*}} are ordered
__global__ void lastGroupPending(const int *in, int *out) {
  __shared__ int held[2][64];
  FETCH(held[0][threadIdx.x], in[threadIdx.x]);
  for (int round = 0; round < 4; ++round) {
    if (round < 3)
      FETCH(held[(round + 1) % 2][threadIdx.x], in[(round + 1) * 64 + threadIdx.x]);
    __pipeline_wait_prior(1);
    __syncthreads();
    out[threadIdx.x] += held[round % 2][threadIdx.x];
    __syncthreads();
  }
}

// CHECK-NEXT: confirmed on {{.*}}'s write on {{.*}}'s read on {{.*}} both orders{{.*}} repaired not-reproduced: {{.*}} are ordered
__global__ void rowsOfOtherWarp(const int *in, int *out) {
  __shared__ int4 rows[64];
  rows[threadIdx.x] = ((const int4 *)in)[threadIdx.x];
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[threadIdx.x]) : "r"(inShared(rows + (threadIdx.x ^ 32))));
}

// The producer does not wait until the box is empty.
// CHECK-NEXT: confirmed on {{.*}} of 'box', ran in both orders{{.*}} the output differs{{.*}} repaired not-reproduced
__global__ void eagerProducer(const int *in, int *out) {
  __shared__ int box[32];
  for (int round = 0; round < 2; ++round)
    if (threadIdx.x < 32) {
      box[threadIdx.x] = in[round * 32 + threadIdx.x];
      asm volatile("bar.arrive %0, 64;" ::"r"(1 + round) : "memory");
    } else {
      asm volatile("bar.sync %0, 64;" ::"r"(1 + round) : "memory");
      out[threadIdx.x] += box[63 - threadIdx.x];
    }
}

// CHECK-NEXT: confirmed on {{.*}}'s copy on {{.*}} both orders
__global__ void otherBarrier(const int *in, int *out) {
  __shared__ __align__(16) int held[2][64];
  __shared__ uint64_t full[2];
  if (threadIdx.x == 0)
    for (int i = 0; i < 2; ++i) {
      initialise(full + i, 1);
      arriveAndExpect(full + i, 256);
      bulkLoad(held[i], in + 64 * i, 256, full + i);
    }
  __syncthreads();
  await(full, 0);
  out[threadIdx.x] = held[1][threadIdx.x];
  await(full + 1, 0);
}

int main() {
  int *in = buffer<int>(256, 1, 9999), *out = buffer<int>(64);
  barrierAlone<<<1, 64>>>(in, out);
  waitAfterBarrier<<<1, 64>>>(in, out);
  lastGroupPending<<<1, 64>>>(in, out);
  rowsOfOtherWarp<<<1, 64>>>(in, out);
  eagerProducer<<<1, 64>>>(in, out);
  otherBarrier<<<1, 64>>>(in, out);
}
