// A warp's prefix sum uses a PTX shuffle with no mask; nvcc no longer builds it.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__device__ __forceinline__ float addFromBelow(float x, int distance) {
  float sum;
  asm volatile("{ .reg .f32 got; .reg .pred inside; shfl.up.b32 got|inside, %1, %2, 0;"
               "  mov.f32 %0, %1; @inside add.f32 %0, got, %1; }"
               : "=&f"(sum) : "f"(x), "r"(distance));
  return sum;
}

__global__ void prefix(float *v) {
  float x = v[threadIdx.x];
  for (int d = 1; d < 32; d *= 2) x = addFromBelow(x, d);
  v[threadIdx.x] = x;
}

int main() {
  float v[32], *dv;
  for (int i = 0; i < 32; i++) v[i] = i;
  CHECK(cudaMalloc(&dv, sizeof v));
  CHECK(cudaMemcpy(dv, v, sizeof v, cudaMemcpyHostToDevice));
  prefix<<<1, 32>>>(dv);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(v, dv, sizeof v, cudaMemcpyDeviceToHost));
  bool good = true;
  for (int i = 0; i < 32; i++) good &= v[i] == i * (i + 1) / 2;
  std::puts(good ? "ok" : "wrong");
  return !good;
}
