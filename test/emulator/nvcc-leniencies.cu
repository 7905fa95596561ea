// Code that counts on what nvcc does beyond the language.
// RUN: warptidy run --cuda-path none -O3 %s | FileCheck %s --match-full-lines
// CHECK: 30 64 2016 63
#include <cstdio>

__device__ void move(const float *from, float *to) { *(uint4 *)to = *(const uint4 *)from; }

// nvcc aligns a local array for its widest access.
__global__ void squares(float *data, int n) {
  float a[4], b[4], c[4];
  for (int at = 0; at < n; at += 4) {
    move(data + at, a);
    move(data + at, b);
    for (int i = 0; i < 4; ++i)
      c[i] = a[i] * b[i];
    move(c, data + at);
  }
}

struct Trapping {
  int value;
  __device__ Trapping() { __trap(); }
};

__global__ void tally(int *counts) {
  // nvcc does not run the constructor of a shared variable.
  __shared__ Trapping ones[64];
  ones[threadIdx.x].value = 1;
  int lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  __nv_atomic_add(&counts[0], ones[threadIdx.x].value, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_add(&counts[1], threadIdx.x, __NV_ATOMIC_ACQ_REL);
  __nv_atomic_max(&counts[2], threadIdx.x / 32 * 32 + lane, __NV_ATOMIC_RELAXED);
}

int main() {
  float *data;
  int *counts;
  cudaMallocManaged(&data, 4 * sizeof *data);
  cudaMallocManaged(&counts, 3 * sizeof *counts);
  for (int i = 0; i < 4; ++i)
    data[i] = i + 1, counts[i % 3] = 0;
  squares<<<1, 1>>>(data, 4);
  tally<<<1, 64>>>(counts);
  cudaDeviceSynchronize();
  printf("%g %d %d %d\n", data[0] + data[1] + data[2] + data[3], counts[0], counts[1], counts[2]);
}
