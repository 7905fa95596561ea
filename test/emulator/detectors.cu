// RUN: warptidy-nvcc %s -o %t
// RUN: not %t 2>&1 | %check_only
// RUN: not env WARPTIDY_SCHEDULE=serial %t 2>&1 | %check_only
// RUN: not env WARPTIDY_SCHEDULE=random %t 2>&1 | %check_only
#include <cstdio>

__global__ void betweenBlocks(int *data) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 of block {{[01]}} {{.*}} while thread 0 of block {{[01]}} may be {{.*}} [cuda-grid-race]
  *data += 1;
}

// The cores read one word at the same time, and its record must survive that.
__global__ void manyReaders(int *data) {
  int sum = 0;
  for (int turn = 0; turn < 100; ++turn)
    sum += data[0];
  __syncthreads();
  // CHECK: warning: {{.*}} byte 0 of an allocation {{.*}} [cuda-grid-race]
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
    data[0] = sum + 1;
}

__global__ void collision(int *data) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-write-collision]
  *data = threadIdx.x;
}

__global__ void readOfACounter(int *data) {
  atomicAdd(data, 1);
  // CHECK: warning: {{.*}} [cuda-warp-synchronous]
  data[1 + threadIdx.x] = *data;
}

__global__ void flagWithoutFence(int *data) {
  if (blockIdx.x == 0) {
    data[1] = 5;
    atomicExch(data, 1);
    return;
  }
  while (atomicAdd(data, 0) == 0) {}
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-grid-race]
  data[2] = data[1];
}

__global__ void halvesSyncApart(int *data) {
  __shared__ int cells[32];
  cells[threadIdx.x] = 1;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  data[threadIdx.x] = cells[threadIdx.x ^ 8];
  // CHECK: warning: {{.*}} [cuda-warp-synchronous]
  data[threadIdx.x] += cells[threadIdx.x ^ 16];
}

__global__ void byteInAWord(int *data) {
  __shared__ int word;
  if (threadIdx.x == 0)
    word = 0;
  __syncthreads();
  if (threadIdx.x == 0)
    reinterpret_cast<char *>(&word)[2] = 1;
  // CHECK: warning: {{.*}} of shared 'word' {{.*}} [cuda-missing-barrier]
  if (threadIdx.x == 32)
    *data = word;
}

__global__ void skippedBarrier(int *data) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 0 waits at a barrier that thread 32 does not reach [cuda-divergent-barrier]
  if (threadIdx.x < 32)
    __syncthreads();
  data[threadIdx.x] = 1;
}

__global__ void barrierInEachArm(int *) {
  // CHECK: :[[@LINE+3]]:{{.*}} warning: {{.*}} [cuda-divergent-barrier]
  // CHECK-NEXT: :[[@LINE+4]]:{{.*}} note: it waits at this barrier instead
  if (threadIdx.x < 32)
    __syncthreads();
  else
    __syncthreads();
}

__global__ void wrongMasks(int *data) {
  int value = 0;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 1 is lane 1, which its mask 0x00000000 leaves out [cuda-warp-mask]
  if (threadIdx.x == 1)
    value = __ballot_sync(0, 1);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: thread 0 uses a value from lane 20, {{.*}} [cuda-warp-mask]
  if (threadIdx.x < 4)
    value += __shfl_sync(0xf, value, 20);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the mask 0xffffffff of thread 0 names thread 16, which never makes the call
  if (threadIdx.x < 16)
    value = __any_sync(~0u, value);
  data[threadIdx.x] = value;
}

__device__ int table[4];

__global__ void outOfBounds(int *data) {
  __shared__ int fixed[4], unset[4];
  extern __shared__ int dynamic[];
  const int four = blockDim.x * 4;
  // CHECK: warning: thread 0 writes 4 bytes at byte 16 of shared 'fixed' (16 bytes), which is out of bounds [cuda-out-of-bounds]
  fixed[four] = 1;
  // CHECK: warning: {{.*}} byte 16 of dynamic shared memory, which is out of bounds
  dynamic[four] = dynamic[four - 1] = 1;
  // CHECK: warning: {{.*}} byte 16 of 'table' (16 bytes), which is out of bounds
  table[four] = 1;
  // CHECK: warning: thread 0 reads 4 bytes at byte -16 of an allocation of 1024 bytes
  data[0] = data[-four];
  // CHECK: warning: thread 0 reads byte 4 of shared 'unset' (16 bytes), which no thread of the block has written [cuda-unwritten-shared]
  data[1] = unset[1];
}

// Nothing in these is a fault.

__global__ void sameValue(int *data) { *data = 1; }

__global__ void neighbouringBytes(int *data) {
  reinterpret_cast<char *>(data)[threadIdx.x] += threadIdx.x;
}

__global__ void earlyReturn(int *data) {
  if (threadIdx.x >= 40) {
    data[threadIdx.x] = 0;
    return;
  }
  __syncthreads();
  data[threadIdx.x] = __popc(__ballot_sync(~0u, 1));
}

// The first block waits for the last, so all must be resident.
__global__ void flagWithFence(int *data) {
  volatile int *flag = data;
  if (blockIdx.x == gridDim.x - 1) {
    data[1 + threadIdx.x] = 5;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      *flag = 1;
    }
    return;
  }
  if (threadIdx.x == 0) {
    while (!*flag) {}
    __threadfence();
  }
  __syncthreads();
  data[100 + blockIdx.x * 8 + threadIdx.x] = data[8 - threadIdx.x];
}

__global__ void guardedShuffle(int *data) {
  const unsigned mask = __ballot_sync(~0u, threadIdx.x < 20);
  if (threadIdx.x < 20) {
    int value = threadIdx.x;
    const int above = __shfl_down_sync(mask, value, 8);
    if (threadIdx.x < 12)
      value += above;
    data[threadIdx.x] = value;
  }
}

// These end their launch.

__global__ void hostPointer(int *data) { *data = 1; }

__global__ void misaligned(int *data) { *reinterpret_cast<long *>(data + 1) = 1; }

__device__ int endless(int depth) { return endless(depth + 1) + endless(depth); }
__global__ void overflow(int *data) { *data = endless(0); }

void launch(void (*kernel)(int *), int blocks, int threads, int *data = nullptr) {
  if (!data) {
    cudaMalloc(&data, 1024);
    cudaMemset(data, 0, 1024);
  }
  kernel<<<blocks, threads, 16>>>(data);
  if (const cudaError_t status = cudaDeviceSynchronize())
    fprintf(stderr, "%s\n", cudaGetErrorName(status));
  cudaDeviceReset();
}

int main() {
  launch(betweenBlocks, 2, 1);
  launch(manyReaders, 64, 64);
  launch(collision, 1, 64);
  // Once for each place.
  launch(collision, 1, 64);
  launch(readOfACounter, 1, 32);
  launch(flagWithoutFence, 2, 1);
  launch(halvesSyncApart, 1, 32);
  launch(byteInAWord, 1, 64);
  launch(skippedBarrier, 1, 64);
  launch(barrierInEachArm, 1, 64);
  launch(wrongMasks, 1, 32);
  launch(outOfBounds, 1, 1);

  launch(sameValue, 4, 64);
  launch(neighbouringBytes, 1, 64);
  launch(earlyReturn, 1, 64);
  launch(flagWithFence, 12, 8);
  launch(guardedShuffle, 1, 32);

  // CHECK: warning: {{.*}}, which is host memory {{.*}} [cuda-memory-space]
  // CHECK-NEXT: note: the address comes from argument
  // CHECK-NEXT: cudaErrorIllegalAddress
  launch(hostPointer, 1, 1, new int);
  // CHECK: warning: thread 0 uses an address that is not aligned to 8 bytes
  // CHECK-NEXT: cudaErrorMisalignedAddress
  launch(misaligned, 1, 1);
  // CHECK: warning: thread 0 overflows its stack
  // CHECK-NEXT: cudaErrorIllegalAddress
  launch(overflow, 1, 1);
}
