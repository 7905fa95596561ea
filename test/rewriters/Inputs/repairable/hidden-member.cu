// A local of the branch has the name of a member. Declared outside the branch, it hides the member from the code that follows.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

struct Scaler {
  int scale;
  __device__ void run(const int *in, int *out, int n) const {
    __shared__ int cell[128];
    const int t = threadIdx.x;
    if (t < n) {
      const int scale = in[t];
      cell[t] = scale;
      __syncthreads();
      out[t] = cell[n - 1 - t] + scale;
    }
    out[128 + t] = scale;
  }
};

__global__ void apply(Scaler scaler, const int *in, int *out, int n) { scaler.run(in, out, n); }

int main() {
  constexpr int N = 256;
  static int data[N], want[N], got[N];
  for (int i = 0; i < N; ++i) data[i] = i * i % 7 + i % 5 + 1;
  int *in, *out;
  CHECK(cudaMalloc(&in, sizeof data));
  CHECK(cudaMalloc(&out, sizeof got));
  CHECK(cudaMemcpy(in, data, sizeof data, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(out, 0, sizeof got));
  apply<<<1, 128>>>(Scaler{1000}, in, out, 64);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 64; ++i) want[i] = data[63 - i] + data[i];
  for (int i = 128; i < 256; ++i) want[i] = 1000;
  bool right = true;
  for (int i = 0; i < N; ++i) right &= got[i] == want[i];
  std::puts(right ? "ok" : "wrong");
  return !right;
}
