// The last warp of a search for the smallest value and its place. It is found, but gets no repair.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

__global__ void lowest(const int *in, int *out) {
  __shared__ volatile int value[64], place[64];
  const int me = threadIdx.x;
  value[me] = in[me];
  place[me] = me;
  __syncthreads();
  if (me < 32) {
    if (value[me + 32] < value[me]) { value[me] = value[me + 32]; place[me] = place[me + 32]; }
    if (value[me + 16] < value[me]) { value[me] = value[me + 16]; place[me] = place[me + 16]; }
    if (value[me + 8] < value[me]) { value[me] = value[me + 8]; place[me] = place[me + 8]; }
    if (value[me + 4] < value[me]) { value[me] = value[me + 4]; place[me] = place[me + 4]; }
    if (value[me + 2] < value[me]) { value[me] = value[me + 2]; place[me] = place[me + 2]; }
    if (value[me + 1] < value[me]) { value[me] = value[me + 1]; place[me] = place[me + 1]; }
  }
  if (me == 0) *out = place[0];
}

int main() {
  int in[64], *d, *out, got = -1, wanted = 0;
  for (int i = 0; i < 64; ++i) in[i] = (i * 37 + 11) % 64;
  CHECK(cudaMalloc(&d, sizeof in));
  CHECK(cudaMalloc(&out, sizeof got));
  CHECK(cudaMemcpy(d, in, sizeof in, cudaMemcpyHostToDevice));
  lowest<<<1, 64>>>(d, out);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 64; ++i) if (in[i] < in[wanted]) wanted = i;
  std::puts(got == wanted ? "ok" : "wrong");
  return got != wanted;
}
