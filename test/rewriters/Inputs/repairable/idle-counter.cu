// Threads that are done go on counting while they idle. An 8-bit counter wraps, and they start again.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__global__ void spans(const int *in, int *out) {
  const int t = threadIdx.x;
  const unsigned char first = t < 32 ? 0 : 240, last = t < 32 ? 100 : 250;
  for (unsigned char level = first; level < last; ++level) {
    out[t] += in[level];
    __syncthreads();
  }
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
  spans<<<1, 64>>>(in, out);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int t = 0; t < 64; ++t)
    for (int level = t < 32 ? 0 : 240; level < (t < 32 ? 100 : 250); ++level) want[t] += data[level];
  bool right = true;
  for (int i = 0; i < N; ++i) right &= got[i] == want[i];
  std::puts(right ? "ok" : "wrong");
  return !right;
}
