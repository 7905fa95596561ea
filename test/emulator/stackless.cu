// Without detectors these kernels are cut into loops over their threads. They must give the bits that fibers give, even
// where they race, for blocks whose rows are shorter and longer than a warp.
// RUN: warptidy-nvcc --no-detect -c %s -o %t.o && llvm-nm %t.o > %t.symbols
// RUN: grep -q device.stretch %t.symbols && not grep device.entry %t.symbols
// RUN: warptidy-nvcc %s -o %t.fibers
// RUN: %exits 66 %t.fibers > %t.expected && count 60 < %t.expected
// RUN: warptidy run --no-detect %t.o -o %t | diff - %t.expected
// RUN: %exits 66 env WARPTIDY_SCHEDULE=serial %t.fibers > %t.serial && not diff -q %t.serial %t.expected
// RUN: warptidy run --no-detect --schedule serial %s | diff - %t.serial
// RUN: %exits 66 %t deadlock 2>&1 | FileCheck %s
#include <cstdio>
#include <cstring>

constexpr int Words = 1024;
#define ME (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))
#define THREADS (blockDim.x * blockDim.y * blockDim.z)
#define OWN (data + blockIdx.x * Words)

struct Arguments { float scale; int turns[4]; float *absent; };

__global__ void tiles(float *data, Arguments given) {
  __shared__ float tile[256];
  float sum = 0;
  for (int round = 0; round < given.turns[3]; ++round) {
    tile[ME] = OWN[ME + round];
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      sum += tile[(threadIdx.y + k) % THREADS] * tile[threadIdx.x] * given.scale;
    __syncthreads();
  }
  OWN[ME] = sum;
}

// Values of every kind live across the barriers, and two change places in each round.
__global__ void liveValues(float *data, Arguments given) {
  float local[5] = {}, first = OWN[ME], second = 1;
  const bool isLarge = first > 20;
  const double wide = first / 3.0;
  float *chosen = isLarge ? local + 1 : local + ME % 5;
  for (int round = 0; round < 3; ++round) {
    *chosen += first * given.turns[ME % 4];
    __syncthreads();
    const float kept = first;
    first = second;
    second = kept;
    if (round == 1)
      __syncthreads();
  }
  OWN[ME] = local[1] + (isLarge ? wide : first - 2 * second);
}

__global__ void earlyEnd(float *data, Arguments given) {
  if (ME % 7 == 3)
    return;
  const float mine = OWN[ME + 1];
  __syncthreads();
  OWN[ME] = given.absent ? given.absent[ME] : mine;
}

__global__ void reduction(float *data, Arguments) {
  __shared__ float part[256];
  part[ME] = OWN[ME];
  __syncthreads();
  for (unsigned reach = 128; reach; reach /= 2) {
    if (ME < reach && ME + reach < THREADS)
      part[ME] += part[ME + reach];
    if (reach > 32)
      __syncthreads();
  }
  OWN[ME] = part[ME];
}

__global__ void unevenLoop(float *data, Arguments) {
  for (unsigned at = ME; at < 300 + ME % 3 * 200; at += THREADS)
    OWN[at + 1] = OWN[at] * 0.5f + 1;
}

// The arms depend on each other, so these lanes must not run side by side.
__global__ void racingArms(float *data, Arguments) {
  __shared__ float cells[257];
  cells[threadIdx.x] = 0;
  __syncthreads();
  float seen = 0;
  if (threadIdx.x % 2)
    seen = cells[threadIdx.x - 1];
  else
    cells[threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  OWN[ME] = seen;
}

__global__ void collision(float *data, Arguments) { OWN[threadIdx.x / 4] = ME; }

__global__ void shuffles(float *data, Arguments) {
  float value = OWN[ME];
  for (int reach = 1; reach < 32; reach *= 2) {
    const float below = __shfl_up_sync(~0u, value, reach);
    value += ME % 32 >= reach ? below : 0;
  }
  OWN[ME] = value + __popc(__ballot_sync(~0u, value > 100));
}

// The lower half of each warp is held up, and must still write before the upper half reads.
__global__ void halves(float *data, Arguments) {
  if (ME % 32 == 5)
    return;
  if (ME % 32 < 16)
    OWN[ME] = __reduce_add_sync(0xffff, ME);
  OWN[ME + 256] = OWN[ME ^ 16];
}

__global__ void callsOfTheRuntime(float *data, Arguments) {
  unsigned lane, low, high;
  asm("add.cc.u32 %0, %1, %1;" : "=r"(low) : "r"(ME << 31));
  __syncthreads();
  asm("addc.u32 %0, 0, 0;" : "=r"(high));
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  OWN[ME] = low + high + 2 * lane + 100 * blockIdx.x;
}

__global__ void deadlock(float *, Arguments) {
  // CHECK: :[[@LINE+4]]:{{.*}} warning: deadlock in 'deadlock'
  // CHECK-NEXT: :[[@LINE+3]]:{{.*}} note: thread 0 and 7 more wait here for the lanes in the mask 0xffffffff
  // CHECK-NEXT: :[[@LINE+3]]:{{.*}} note: thread 8 and 55 more wait at this barrier
  if (ME < 8)
    __syncwarp();
  __syncthreads();
}

int main(int count, char **) {
  constexpr int Blocks = 5;
  static float values[Blocks * Words];
  const Arguments given = {0.3f, {1, 2, 3, 4}, nullptr};
  float *data;
  cudaMalloc(&data, sizeof values);
  if (count > 1)
    deadlock<<<1, 64>>>(data, given);
  for (auto kernel : {tiles, liveValues, earlyEnd, reduction, unevenLoop, racingArms, collision, shuffles, halves,
                      callsOfTheRuntime})
    for (const dim3 shape : {dim3(1), dim3(45), dim3(256), dim3(16, 16), dim3(5, 3, 7), dim3(48, 2)}) {
      for (int at = 0; at < Blocks * Words; ++at)
        values[at] = at * 37 % 101 / 3.0f;
      cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
      kernel<<<Blocks, shape>>>(data, given);
      if (cudaMemcpy(values, data, sizeof values, cudaMemcpyDeviceToHost))
        return 1;
      unsigned digest = 0, bits;
      for (const float value : values)
        digest = digest * 1000003 + (std::memcpy(&bits, &value, 4), bits) + (digest >> 27);
      printf("%08x\n", digest);
    }
}
