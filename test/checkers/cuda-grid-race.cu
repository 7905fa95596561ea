// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*'
// RUN: %{check} %s -- -I %S 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} %s -- -I %S -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

// RUN: %empty && cp %s fixed.cu && %exits 1 warptidy fix --unsafe --cuda-path none --checks='-cuda-unchecked-*' fixed.cu -- -I %S -DFAULTY
// RUN: not %{check} fixed.cu -- -I %S -DFAULTY 2>&1 | FileCheck %s --check-prefix=LEFT
// RUN: grep -v CHECK fixed.cu | grep -v FIXED | FileCheck %s --check-prefix=FIXED
// LEFT-COUNT-3: no repair: no barrier of a block orders two blocks, so the kernel must be split
// LEFT: {{^}}3 findings

#include "../analysis/Inputs/twins.h"
#include <cassert>
#include <cooperative_groups.h>

__global__ void steps(float *now, float *next, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  for (int step = 0; step < count; ++step) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread {{.*}} of block {{.*}} while thread {{.*}} of block {{.*}} [cuda-grid-race]
    next[i] = now[i - 1] + now[i + 1];
    __syncthreads();
    NEEDED(cooperative_groups::this_grid().sync();)
    float *old = now;
    now = next, next = old;
  }
}

__global__ void clearAndAdd(const int *in, int *total) {
  PLANTED(if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;)
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 of block 1 atomically updates total[0] while thread 0 of block 0 may be writing it
  atomicAdd(total, in[blockIdx.x * 32 + threadIdx.x]);
}

__global__ void leaders(const float *in, float *out) {
  __shared__ float part[32];
  part[threadIdx.x] = in[blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 of block 1 writes out[0] while thread 0 of block 0 may be writing it
    out[0 NEEDED(+ blockIdx.x)] = part[5];
}

__global__ void total(const float *in, float *sum) {
  // CHECK: :[[@LINE+3]]:{{.*}} warning: {{.*}} can both update sum[0], and one update is lost; it needs an atomic
  // FIXED: atomicAdd(sum, in[blockIdx.x]);
  if (threadIdx.x == 0 NEEDED(&& blockIdx.x == 0))
    *sum += in[blockIdx.x];
}

__global__ void narrow(int *counts) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}} with an atomic that holds only within a block
  // FIXED: {{^}}  atomicAdd(&counts
  atomicAdd_block(&counts[0 NEEDED(+ blockIdx.x)], 1);
}

__global__ void earlyTicket(const float *in, float *staged, unsigned *tickets, float *out) {
  __shared__ bool isLast;
  staged[blockIdx.x * 64 + threadIdx.x] = in[blockIdx.x];
  __threadfence();
  NEEDED(__syncthreads();)
  // FIXED: {{^}}  __syncthreads();
  // FIXED-NEXT: if (threadIdx.x == 0)
  if (threadIdx.x == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 signals other blocks before thread 63 has written
    isLast = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (isLast)
    out[threadIdx.x] = staged[threadIdx.x] + staged[64 + threadIdx.x];
}

__global__ void unfenced(const float *in, float *staged, unsigned *tickets, float *out) {
  if (threadIdx.x == 0) {
    staged[blockIdx.x] = in[blockIdx.x];
    NEEDED(__threadfence();)
    // CHECK: :[[@LINE+3]]:{{.*}} warning: thread 0 signals other blocks with no __threadfence after the write
    // FIXED: {{^}}    __threadfence();
    // FIXED-NEXT: if (atomicAdd(tickets
    if (atomicAdd(tickets, 1) == gridDim.x - 1)
      *out = staged[0] + staged[1];
  }
}

__global__ void chain(int *sums, volatile int *ready) {
  if (threadIdx.x != 0)
    return;
  int sum = 1;
  if (blockIdx.x > 0) {
    while (!ready[blockIdx.x - 1]) {
    }
    __threadfence();
    sum += sums[blockIdx.x - 1];
  }
  sums[blockIdx.x] = sum;
  __threadfence_block();
  NEEDED(__threadfence();)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 signals other blocks after a fence that holds only within its block
  ready[blockIdx.x] = 1;
}

// Equal values, a pitch that the host chooses, a lock, and a last pass in one block.
__global__ void harmless(const int *in, int *out, int *size, int *lock, int *sum, int pitch, bool isLast) {
  *size = pitch;
  out[blockIdx.x * pitch + threadIdx.x] = in[blockIdx.x];
  if (isLast && threadIdx.x == 0)
    sum[1] = in[blockIdx.x];
  if (threadIdx.x == 0) {
    while (atomicCAS(lock, 0, 1)) {
    }
    __threadfence();
    *sum += in[blockIdx.x];
    __threadfence();
    atomicExch(lock, 0);
  }
}

// A counter that hands out work is no ticket.
__global__ void workQueue(int *next, int *totals, const int *failed, int *failure, int count) {
  __shared__ int task;
  if (threadIdx.x == 0)
    task = atomicAdd(next, 1);
  __syncthreads();
  while (task < count) {
    atomicAdd(&totals[threadIdx.x], task);
    if (threadIdx.x == 0 && failed[task] && !*failure)
      *failure = 1;
    __syncthreads();
    if (threadIdx.x == 0)
      task = atomicAdd(next, 1);
    __syncthreads();
  }
}

// The host gives each of these one block.
template <int> __global__ void lastPass(const float *in, float *out) {
  if (threadIdx.x == 0)
    *out += in[blockIdx.x];
}

void finish(float *in, float *out, int count, int parts) {
  while (count > 256)
    count = (count + 255) / 256;
  lastPass<0><<<(count + 255) / 256, 32>>>(in, out);
  if (parts > 1)
    return;
  lastPass<1><<<parts, 32>>>(in, out);
}

void finishFew(float *in, float *out, int count) {
  assert(count > 0 && count <= 32);
  lastPass<2><<<(count + 31) / 32, 32>>>(in, out);
}

void launch(float *a, float *b, float *c, int *i, int *j, int *k, int *l, int *m, unsigned *tickets, int n) {
  steps<<<n, 64>>>(a, b, n);
  clearAndAdd<<<8, 32>>>(i, j);
  leaders<<<n, 32>>>(a, b);
  total<<<n, 32>>>(a, b);
  narrow<<<4, 32>>>(i);
  earlyTicket<<<n, 64>>>(a, b, tickets, c);
  unfenced<<<n, 32>>>(a, b, tickets, c);
  chain<<<4, 32>>>(i, j);
  harmless<<<n, 32>>>(i, j, k, l, m, n, false);
  harmless<<<1, 32>>>(i, j, k, l, m, n, true);
}
