// The branch takes whole warps in the first rounds and half a warp from the fourth on, so a full mask hangs there.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__global__ void narrowing(const int *in, int *out, int levels) {
  const int t = threadIdx.x;
  int value = in[t];
  int width = 128;
  for (int level = 0; level < levels; ++level) {
    if (t < width) value += __shfl_xor(value, 1);
    __syncthreads();
    width /= 2;
  }
  out[t] = value;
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
  const int levels = argc > 1 ? std::atoi(argv[1]) : 6;
  narrowing<<<1, 256>>>(in, out, levels);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int i = 0; i < N; ++i) want[i] = data[i];
  for (int level = 0, width = 128; level < levels; ++level, width /= 2)
    for (int i = 0; i < width; i += 2) want[i] = want[i + 1] = want[i] + want[i + 1];
  bool right = true;
  for (int i = 0; i < N; ++i) right &= got[i] == want[i];
  std::puts(right ? "ok" : "wrong");
  return !right;
}
