// The other arm pads the table and exits before the barrier opens. Moved behind the barrier, the padding comes too late.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__global__ void lookUp(const int *in, int *out, int n) {
  __shared__ int table[128];
  const int t = threadIdx.x;
  table[t] = -1;
  __syncthreads();
  if (t < n) {
    table[t] = in[t];
    __syncthreads();
    out[t] = table[(in[t] * 11) & 127];
  } else {
    table[t] = 0;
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
  lookUp<<<1, 128>>>(in, out, 64);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 64; ++i) {
    const int at = (data[i] * 11) & 127;
    want[i] = at < 64 ? data[at] : 0;
  }
  bool right = true;
  for (int i = 0; i < N; ++i) right &= got[i] == want[i];
  std::puts(right ? "ok" : "wrong");
  return !right;
}
