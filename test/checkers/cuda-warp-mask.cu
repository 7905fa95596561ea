// DEFINE: %{check} = warptidy check --cuda-path none --checks='-*,cuda-warp-mask' %s
// RUN: not %{check} | %check_only
// RUN: not %{check} -- -DFAULTY | %check_only --check-prefixes=CHECK,FAULTY

#include "../analysis/Inputs/twins.h"

constexpr unsigned Full = 0xffffffff;

__global__ void namesAbsentLanes(int *a) {
  if (threadIdx.x < 8)
    a[threadIdx.x] = __ballot_sync(Full, a[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread [[#]] waits in '__ballot_sync' for lane [[#]], which the mask 0xffffffff names but which never arrives{{.*}} (high severity)
  __syncthreads();
  // CHECK: :[[@LINE-1]]:3: note: that lane waits here instead
}

__global__ void branchOnData(int *a) {
  if (a[threadIdx.x] > 0)
    __syncwarp();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} waits in '__syncwarp' for lane
  __syncthreads();
}

__global__ void branchOnSize(int *a, int n) {
  if (threadIdx.x < n)
    a[threadIdx.x] = __shfl_xor_sync(Full, a[threadIdx.x], 1);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} never arrives (with n =
  __syncthreads();
}

__global__ void omitsCaller(int *a) {
  a[threadIdx.x] = __shfl_xor_sync(0xffff, a[threadIdx.x], 1);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread [[#]] calls '__shfl_xor_sync' but is not in its mask 0x0000ffff{{.*}} (medium severity)
}

__global__ void sourceStaysOutside(int *a) {
  int v = a[threadIdx.x];
  if (threadIdx.x % 32 >= 1)
    v += __shfl_up_sync(Full, v, 1);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread [[#]] reads from lane 0 in '__shfl_up_sync', but that lane takes no part{{.*}} (medium severity)
  a[threadIdx.x] = v;
  // CHECK: :[[@LINE-1]]:3: note: a result made from it is stored here
}

__global__ void partialLastWarp(int *a) {
  a[threadIdx.x] = __shfl_xor_sync(Full, a[threadIdx.x], 16);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread [[#]] reads from lane [[#]] in '__shfl_xor_sync', but that lane takes no part
}

__global__ void trustsActiveMask(int *a) {
  int v = a[threadIdx.x];
  if (v > 0)
    a[threadIdx.x] = __shfl_down_sync(__activemask(), v, 1);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: '__shfl_down_sync' reads from fixed lanes, but '__activemask()' names only those that happen to run together{{.*}} (medium severity)
}

__global__ void maskForgotten(int *a) {
  a[threadIdx.x] = __shfl_down_sync(a[threadIdx.x], 1, 32);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: the first argument of '__shfl_down_sync' is its mask, but here it is data{{.*}} (high severity)
}

__global__ void argumentsSwapped(int *a) {
  a[threadIdx.x] = __ballot_sync(a[threadIdx.x] > 0, Full);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: the first argument of '__ballot_sync' is its mask
}

// The rest must stay silent.

__global__ void wholeWarpBranches(int *a) {
  if (threadIdx.x < TWIN(32, 31))
    a[threadIdx.x] = __ballot_sync(Full, a[threadIdx.x]);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  __syncthreads();
}

// Its twin is 'namesAbsentLanes'.
__global__ void othersHaveExited(int *a) {
  if (threadIdx.x >= 8)
    return;
  a[threadIdx.x] = __ballot_sync(Full, a[threadIdx.x]);
}

__global__ void ballotBeforeBranch(int *a) {
  int v = a[threadIdx.x];
  unsigned lanes = __ballot_sync(Full, v > 0);
  if (v > 0)
    a[threadIdx.x] = __shfl_sync(TWIN(lanes, Full), v, __ffs(lanes) - 1);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  __syncthreads();
}

__global__ void metInTheOtherBranch(int *a) {
  if (threadIdx.x & 1) {
    a[threadIdx.x] = 1;
    __syncwarp();
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  } else {
    NEEDED(__syncwarp());
  }
  __syncthreads();
}

__global__ void undefinedValuesUnused(int *a) {
  if (threadIdx.x < 8) {
    int v = a[threadIdx.x];
    for (int d = 4; d; d /= 2)
      v += __shfl_down_sync(0xff, v, d);
      // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
    if (threadIdx.x == TWIN(0, 7))
      a[8] = v;
  }
}

__global__ void groupsOfEight(int *a, int groups) {
  if (threadIdx.x NEEDED(/ 8) < groups)
    a[threadIdx.x] = __shfl_xor_sync(0xffu << (threadIdx.x & 24), a[threadIdx.x], 4, 8);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  __syncthreads();
}

__global__ void aggregatedIncrement(const int *a, int *count, int *out) {
  if (a[threadIdx.x] > 0) {
    unsigned lanes = TWIN(__activemask(), 0xffff), lane = threadIdx.x & 31;
    int leader = __ffs(lanes) - 1, base;
    if (lane == leader)
      base = atomicAdd(count, __popc(lanes));
    out[__shfl_sync(lanes, base, leader) + __popc(lanes & ((1u << lane) - 1))] = threadIdx.x;
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  }
}

__global__ void meetsOnlyItsOwnMask(int *a) {
  if (threadIdx.x % 32 < 16)
    a[threadIdx.x] = __ballot_sync(Full, a[threadIdx.x]);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  else
    a[threadIdx.x] = __ballot_sync(TWIN(Full, 0xffff0000), !a[threadIdx.x]);
  __syncthreads();
}

__global__ void meetsOnlyBeforeTheBarrier(int *a) {
  if (threadIdx.x % 32 < 16)
    a[threadIdx.x] = __ballot_sync(Full, a[threadIdx.x]);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  PLANTED(__syncthreads());
  if (threadIdx.x % 32 >= 16)
    a[threadIdx.x] = __ballot_sync(Full, !a[threadIdx.x]);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  __syncthreads();
}

__global__ void overlappingBranches(int *a) {
  int x = a[threadIdx.x];
  if (threadIdx.x % 32 >= TWIN(24, 8))
    x += __ballot_sync(Full, x);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  if (threadIdx.x % 32 < 24)
    x += __ballot_sync(Full, x);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  __syncthreads();
  a[threadIdx.x] = x;
}

__global__ void partsFarFromLaneZero(int *a, const unsigned char *more) {
  if (threadIdx.x % 32 < TWIN(32, 20) + *more)
    a[threadIdx.x] = __ballot_sync(Full, a[threadIdx.x]);
    // FAULTY: :[[@LINE-1]]:[[#]]: warning: {{.*}} [cuda-warp-mask]
  __syncthreads();
}

void launch(int *a) { partialLastWarp<<<1, 48>>>(a); }
