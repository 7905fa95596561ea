// Threads count the missing entries with a plain increment of one global counter.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__global__ void countMissing(const signed char *mask, bool validWhen, int n, int *missing) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    if ((mask[i] != 0) != validWhen)
      *missing = *missing + 1;
  }
}

int main() {
  const int N = 500;
  signed char mask[N], *dmask;
  int want = 0, got, *dmissing;
  for (int i = 0; i < N; i++) { mask[i] = i % 3; want += !mask[i]; }
  CHECK(cudaMalloc(&dmask, sizeof mask));
  CHECK(cudaMalloc(&dmissing, sizeof got));
  CHECK(cudaMemset(dmissing, 0, sizeof got));
  CHECK(cudaMemcpy(dmask, mask, sizeof mask, cudaMemcpyHostToDevice));
  countMissing<<<(N + 127) / 128, 128>>>(dmask, true, N, dmissing);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&got, dmissing, sizeof got, cudaMemcpyDeviceToHost));
  const bool good = got == want;
  std::puts(good ? "ok" : "wrong");
  return !good;
}
