// Each kernel reads words of shared memory that were written before the last barrier, which the detectors put off or
// leave out. Its twin has the fault that this could hide.
// RUN: warptidy run %s -o %t 2>&1 | count 0
// RUN: env WARPTIDY_SCHEDULE=serial %t 2>&1 | count 0
// RUN: warptidy-nvcc -DFAULTY %s -o %t
// RUN: llvm-nm %t | grep device.sparing
// RUN: not %t 2>&1 | %check_only
// RUN: not env WARPTIDY_SCHEDULE=serial %t 2>&1 | %check_only
#include "Inputs/twins.h"
#include <cuda_pipeline.h>

#define FILL(tile) tile[threadIdx.x] = {}; __syncthreads()

__global__ void overwritten(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  int sum = 0;
  for (int k = 0; k < 4 && threadIdx.x == 0; ++k)
    sum += tile[32 + k];
  NEEDED(__syncthreads());
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 32 writes byte 128 of shared 'tile' {{.*}} [cuda-missing-barrier]
  // CHECK-NEXT: :[[@LINE-3]]:{{.*}} note: thread 0 reads here
  tile[threadIdx.x] = 1;
  data[threadIdx.x] = sum;
}

// The write is to the last byte of a wide read, and on another path.
__global__ void wideRead(int *data) {
  __shared__ double tile[64];
  FILL(tile);
  if (threadIdx.x == 0)
    for (int k = 0; k < 4; ++k)
      data[k] = tile[k];
  // CHECK: :[[@LINE+3]]:{{.*}} warning: thread 40 writes byte 31 of shared 'tile' {{.*}} [cuda-missing-barrier]
  // CHECK-NEXT: :[[@LINE-2]]:{{.*}} note: thread 0 reads here
  else if (threadIdx.x == 40)
    reinterpret_cast<char *>(tile)[TWIN(32, 31)] = 1;
}

__global__ void narrowRead(int *data) {
  __shared__ char tile[64];
  FILL(tile);
  for (int k = 0; k < 2 && threadIdx.x == 0; ++k)
    data[k] = tile[k];
  // CHECK: :[[@LINE+3]]:{{.*}} warning: thread 40 writes byte 1 of shared 'tile' {{.*}} [cuda-missing-barrier]
  // CHECK-NEXT: :[[@LINE-2]]:{{.*}} note: thread 0 reads here
  if (threadIdx.x == 40)
    tile[TWIN(2, 1)] = 1;
}

__global__ void writtenAgain(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  if (threadIdx.x == 0)
    tile[3] = 1;
  NEEDED(__syncthreads());
  int sum = 0;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 40 reads byte 12 of shared 'tile' {{.*}} [cuda-missing-barrier]
  for (int k = 0; k < 4 && threadIdx.x == 40; ++k)
    sum += tile[k];
  data[threadIdx.x] = sum;
}

// A read keeps its own time, although it is recorded later.
__global__ void aroundSyncwarp(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  TWIN(, __syncwarp());
  int sum = 0;
  for (int k = 0; k < 4 && threadIdx.x == 0; ++k)
    sum += tile[k];
  NEEDED(__syncwarp());
  // CHECK: :[[@LINE+3]]:{{.*}} warning: thread 1 writes {{.*}} [cuda-warp-synchronous]
  // CHECK-NEXT: :[[@LINE-3]]:{{.*}} note: thread 0 reads here
  if (threadIdx.x == 1)
    tile[2] = 1;
  data[threadIdx.x] = sum;
}

__global__ void aroundRelease(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  if (threadIdx.x == 0) {
    TWIN(, __threadfence());
    for (int k = 0; k < 4; ++k)
      data[1 + k] = tile[k];
    NEEDED(__threadfence());
    atomicExch(data, 1);
  } else if (threadIdx.x == 32) {
    while (!atomicAdd(data, 0)) {}
    // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 32 writes {{.*}} [cuda-missing-barrier]
    // CHECK-NEXT: :[[@LINE-6]]:{{.*}} note: thread 0 reads here
    tile[2] = 1;
  }
}

// The first read is followed by more than the log holds.
__global__ void fullLog(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  int sum = 0;
  for (int k = 0; k < 300000 && threadIdx.x == 0; ++k)
    sum += tile[k ? 1 : 0];
  // CHECK: :[[@LINE+3]]:{{.*}} warning: thread 32 writes byte 0 {{.*}} [cuda-missing-barrier]
  // CHECK-NEXT: :[[@LINE-2]]:{{.*}} note: thread 0 reads here
  if (threadIdx.x == 32)
    tile[TWIN(2, 0)] = 1;
  data[threadIdx.x] = sum;
}

__device__ void store(int *to, int depth) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 32 writes byte 0 {{.*}} [cuda-missing-barrier]
  depth ? store(to, depth - 1) : void(*to = 1);
}

__global__ void writeInACall(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  // CHECK-NEXT: :[[@LINE+2]]:{{.*}} note: thread 0 reads here
  for (int k = 0; k < 4 && threadIdx.x == 0; ++k)
    data[k] = tile[k];
  if (threadIdx.x == 32)
    store(tile + TWIN(4, 0), 1);
}

// No path from the first warp's barrier writes, but the other warp comes from another.
__global__ void twoBarriers(int *data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 0;
  if (threadIdx.x < 32) {
    asm volatile("barrier.sync 0;");
    for (int k = 0; k < 4 && threadIdx.x == 0; ++k)
      data[k] = tile[k];
  } else {
    asm volatile("barrier.sync 0;");
    // CHECK: :[[@LINE+3]]:{{.*}} warning: thread 32 writes byte 0 {{.*}} [cuda-missing-barrier]
    // CHECK-NEXT: :[[@LINE-4]]:{{.*}} note: thread 0 reads here
    if (threadIdx.x == 32)
      tile[TWIN(4, 0)] = 1;
  }
}

__global__ void copyInFlight(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  __pipeline_memcpy_async(tile + threadIdx.x, data + 64 + threadIdx.x, 4);
  __pipeline_commit();
  NEEDED(__pipeline_wait_prior(0));
  __syncthreads();
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 0 reads {{.*}} [cuda-async-copy]
  for (int k = 0; k < 4 && threadIdx.x == 0; ++k)
    data[k] = tile[k];
  __syncthreads();
  __pipeline_wait_prior(0);
}

__global__ void pastTheEnd(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 0 reads 4 bytes at byte 256 of shared 'tile' {{.*}} [cuda-out-of-bounds]
  for (int k = 0; k < TWIN(64, 65) && threadIdx.x == 0; ++k)
    data[k] = tile[k];
}

// One byte is written by the first blocks alone, whose places the last one takes.
__global__ void byteOfAnotherBlock(int *data) {
  __shared__ int tile[16];
  if (threadIdx.x != 7 || blockIdx.x < TWIN(1000, 999))
    reinterpret_cast<char *>(tile)[threadIdx.x] = 1;
  __syncthreads();
  int sum = 0;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 0 of block 999 reads byte 4 of shared 'tile' {{.*}} [cuda-unwritten-shared]
  for (int k = 0; k < 4; ++k)
    sum += tile[k];
  if (threadIdx.x == 0)
    data[blockIdx.x] = sum;
}

// A wrong address excuses its own access, and not the next one.
__global__ void unwrittenIndex(int *data) {
  __shared__ int tile[64], index;
  NEEDED(index = 0);
  FILL(tile);
  int sum = 0;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 0 reads byte 0 of shared 'index' {{.*}} [cuda-unwritten-shared]
  for (int k = 0; k < 4 && threadIdx.x == 0; ++k)
    sum += tile[index & 3];
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 32 writes {{.*}} [cuda-write-collision]
  if (threadIdx.x % 32 == 0)
    *data = sum + TWIN(0, threadIdx.x);
}

// The read is all that the thread does beyond the call.
__global__ void goesOnToARead(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the mask 0xffffffff of thread 0 names thread 16, {{.*}} [cuda-warp-mask]
  if (threadIdx.x < 16)
    __any_sync(TWIN(0xffff, ~0u), 1);
  // CHECK-NEXT: :[[@LINE+2]]:{{.*}} note: it goes on to here, and ends
  for (int k = 0; k < 4; ++k)
    if (tile[k])
      *data = 1;
}

__global__ void misaligned(int *data) {
  __shared__ int tile[64];
  FILL(tile);
  const char *bytes = reinterpret_cast<char *>(tile);
  // CHECK: :[[@LINE+3]]:{{.*}} warning: thread 0 uses an address that is not aligned to 4 bytes
  // CHECK-NEXT: error: cudaErrorMisalignedAddress
  for (int k = 0; k < 4 && threadIdx.x == 0; ++k)
    data[k] = *reinterpret_cast<const int *>(bytes + TWIN(4, 2) * k);
}

int main() {
  for (auto kernel : {overwritten, wideRead, narrowRead, writtenAgain, aroundSyncwarp, aroundRelease, fullLog,
                      writeInACall, twoBarriers, copyInFlight, pastTheEnd})
    launch(kernel, 1, 64);
  int *sums;
  cudaMalloc(&sums, 1000 * sizeof(int));
  byteOfAnotherBlock<<<1000, 64>>>(sums);
  launch(unwrittenIndex, 1, 64);
  launch(goesOnToARead, 1, 32);
  launch(misaligned, 1, 64);
}
