// Only the four computing warps reach the barrier; the helper warps go past it.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__global__ void fold(const int *in, int *out, int *copy) {
  __shared__ int part[128];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (warp >= 4 && lane == 0) {
    copy[warp - 4] = in[warp - 4];
  } else if (warp < 4) {
    part[threadIdx.x] = 2 * in[threadIdx.x];
    __syncthreads();
    if (warp == 0) out[lane] = part[lane] + part[lane + 32] + part[lane + 64] + part[lane + 96];
  }
}

int main() {
  int in[128], out[32], *din, *dout, *dcopy;
  for (int i = 0; i < 128; i++) in[i] = i;
  CHECK(cudaMalloc(&din, sizeof in));
  CHECK(cudaMalloc(&dout, sizeof out));
  CHECK(cudaMalloc(&dcopy, 8 * sizeof(int)));
  CHECK(cudaMemcpy(din, in, sizeof in, cudaMemcpyHostToDevice));
  fold<<<1, 384>>>(din, dout, dcopy);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(out, dout, sizeof out, cudaMemcpyDeviceToHost));
  bool good = true;
  for (int i = 0; i < 32; i++) good &= out[i] == 2 * (4 * i + 192);
  std::puts(good ? "ok" : "wrong");
  return !good;
}
