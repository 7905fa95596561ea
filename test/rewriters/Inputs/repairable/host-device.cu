// The racing statement is in a __host__ __device__ function, where nvcc allows no __syncwarp.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__host__ __device__ void fold(volatile int *cell, int t, int reach) {
  cell[t] += cell[t + reach];
}

__global__ void total(const int *in, int *out) {
  __shared__ int cell[64];
  const int t = threadIdx.x;
  cell[t] = in[t];
  cell[t + 32] = 0;
  __syncthreads();
  for (int reach = 16; reach > 0; reach /= 2) fold(cell, t, reach);
  if (t == 0) out[0] = cell[0];
}

int main() {
  constexpr int N = 256;
  static int data[N], want[N], got[N];
  for (int i = 0; i < N; ++i) data[i] = i * i % 7 + i % 5 + 1;
  int *in, *out;
  CHECK(cudaMalloc(&in, sizeof data));
  CHECK(cudaMalloc(&out, sizeof got));
  CHECK(cudaMemcpy(in, data, sizeof data, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(out, 0, sizeof got));
  total<<<1, 32>>>(in, out);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int reach = 16; reach > 0; reach /= 2)
    for (int t = 0; t < reach; ++t) fold(data, t, reach);
  want[0] = data[0];
  bool right = true;
  for (int i = 0; i < N; ++i) right &= got[i] == want[i];
  std::puts(right ? "ok" : "wrong");
  return !right;
}
