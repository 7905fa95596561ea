// A sparse product hands out rows and sums them with shuffles that have no mask; nvcc no longer builds it.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) do { const cudaError_t status = (call); \
  if (status != cudaSuccess) { std::fprintf(stderr, "%s\n", cudaGetErrorName(status)); std::exit(2); } } while (0)

template <int GROUP> __global__ void spmv(const int *start, const int *value, int rows, int *next, int *y) {
  const int lane = threadIdx.x % 32, sub = lane % GROUP;
  int row = 0;
  if (lane == 0) row = atomicAdd(next, 32 / GROUP);
  row = __shfl(row, 0) + lane / GROUP;
  while (row < rows) {
    int s = 0;
    for (int k = start[row] + sub; k < start[row + 1]; k += GROUP) s += value[k];
    for (int d = GROUP / 2; d > 0; d /= 2) s += __shfl_down(s, d, GROUP);
    if (sub == 0) y[row] = s;
    if (lane == 0) row = atomicAdd(next, 32 / GROUP);
    row = __shfl(row, 0) + lane / GROUP;
  }
}

int main() {
  const int R = 37;
  int start[R + 1] = {0}, value[R * 12], y[R], *dstart, *dvalue, *dnext, *dy;
  for (int r = 0; r < R; r++) start[r + 1] = start[r] + r % 12;
  for (int k = 0; k < R * 12; k++) value[k] = k % 7;
  CHECK(cudaMalloc(&dstart, sizeof start));
  CHECK(cudaMalloc(&dvalue, sizeof value));
  CHECK(cudaMalloc(&dnext, sizeof(int)));
  CHECK(cudaMalloc(&dy, sizeof y));
  CHECK(cudaMemset(dnext, 0, sizeof(int)));
  CHECK(cudaMemcpy(dstart, start, sizeof start, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(dvalue, value, sizeof value, cudaMemcpyHostToDevice));
  spmv<8><<<2, 64>>>(dstart, dvalue, R, dnext, dy);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(y, dy, sizeof y, cudaMemcpyDeviceToHost));
  bool good = true;
  for (int r = 0; r < R; r++) {
    int s = 0;
    for (int k = start[r]; k < start[r + 1]; k++) s += value[k];
    good &= s == y[r];
  }
  std::puts(good ? "ok" : "wrong");
  return !good;
}
