// Block barriers were added to a helper that only the first warp calls.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__device__ void finishSum(volatile int *s, int t) {
  for (int d = 32; d > 0; d /= 2) {
    const int v = s[t] + s[t + d];
    __syncthreads();
    s[t] = v;
    __syncthreads();
  }
}

__global__ void moments(const int *in, int *out) {
  __shared__ int s[256];
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  for (int m = 0; m < 2; m++) {
    s[t] = m ? in[t] * in[t] : in[t];
    __syncthreads();
    if (t < 128) s[t] += s[t + 128];
    __syncthreads();
    if (t < 64) s[t] += s[t + 64];
    __syncthreads();
    if (t < 32) finishSum(s, t);
    if (t == 0) out[m] = s[0];
    __syncthreads();
  }
}

int main() {
  int in[256], out[2], want[2] = {0, 0}, *din, *dout;
  for (int i = 0; i < 256; i++) { in[i] = i % 9; want[0] += in[i]; want[1] += in[i] * in[i]; }
  CHECK(cudaMalloc(&din, sizeof in));
  CHECK(cudaMalloc(&dout, sizeof out));
  CHECK(cudaMemcpy(din, in, sizeof in, cudaMemcpyHostToDevice));
  moments<<<1, dim3(16, 16)>>>(din, dout);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(out, dout, sizeof out, cudaMemcpyDeviceToHost));
  const bool good = out[0] == want[0] && out[1] == want[1];
  std::puts(good ? "ok" : "wrong");
  return !good;
}
