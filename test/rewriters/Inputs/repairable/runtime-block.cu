// The block size is chosen at run time. With 96 threads the branch splits a warp, so a full mask hangs.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__global__ void lowerHalf(const int *in, int *out) {
  extern __shared__ int cell[];
  const int t = threadIdx.x;
  int value = in[t];
  if (t < blockDim.x / 2) value += __shfl_xor(value, 1);
  cell[t] = value;
  __syncthreads();
  out[t] = cell[blockDim.x - 1 - t];
}

int main(int argc, char **argv) {
  constexpr int N = 256;
  static int data[N], want[N], got[N];
  for (int i = 0; i < N; ++i) data[i] = i * i % 7 + i % 5 + 1;
  int *in, *out;
  CHECK(cudaMalloc(&in, sizeof data));
  CHECK(cudaMalloc(&out, sizeof got));
  CHECK(cudaMemcpy(in, data, sizeof data, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(out, 0, sizeof got));
  const int threads = std::atoi(argc > 1 ? argv[1] : "96");
  lowerHalf<<<1, threads, threads * sizeof(int)>>>(in, out);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int i = 0; i < threads; ++i) want[threads - 1 - i] = data[i] + (i < threads / 2 ? data[i ^ 1] : 0);
  bool right = true;
  for (int i = 0; i < N; ++i) right &= got[i] == want[i];
  std::puts(right ? "ok" : "wrong");
  return !right;
}
