// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include "../analysis/Inputs/twins.h"

__global__ void halo(const int *in, int *out, int n) {
  __shared__ int tile[128 + TWIN(1, 0)];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 127 writes tile[128], outside the 512 bytes of the array{{.*}} [cuda-out-of-bounds]
    tile[threadIdx.x + 1] = in[i];
}

__global__ void byGridIndex(const int *in) {
  __shared__ int tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 writes tile[64], {{.*}}(with blockIdx.x = 1)
  tile[TWIN(threadIdx.x, i)] = in[i];
}

__device__ void spread(float *to, float value) {
  for (int j = 0; j TWIN(<, <=) 4; ++j)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 writes own[4], outside the 16 bytes of the array
    to[j] = value;
}

__global__ void local(float *out) {
  float own[4];
  spread(own, out[threadIdx.x]);
  out[threadIdx.x] = own[3];
}

__global__ void inElements(const float *in) {
  extern __shared__ float line[];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of dynamic shared memory that the launch gives
  line[threadIdx.x] = in[threadIdx.x];
}

__global__ void bySize(const double *in, int count) {
  extern __shared__ double table[];
  if (threadIdx.x < count)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 32 writes table[32], outside the 256 bytes of dynamic {{.*}}(with count = 64)
    table[threadIdx.x] = in[threadIdx.x];
}

// The host may keep each of these sizes small, or the block.
__global__ void guesses(const int *in, int n, int slot, bool wide) {
  __shared__ int few[16];
  if (threadIdx.x < n)
    few[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0)
    few[slot + (wide ? 16 : 0)] = 0;
}

__global__ void neverLaunched(const int *in) {
  __shared__ int few[8];
  few[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 0 writes last[2], {{.*}}assuming a block
  __shared__ int last[2]; last[TWIN(1, 2)] = 0;
}

// Only a size below the host's limit leaves threads without an element.
__global__ void padsTail(int *data, int n) {
  __shared__ int tile[TWIN(65, 64)];
  const int i = blockIdx.x * 64 + threadIdx.x;
  if (i >= n)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 63 writes tile[64], {{.*}} n = 96)
    tile[threadIdx.x + 1] = 0;
}

void launchUpTo128(int *data, int n) {
  if (n <= 128)
    padsTail<<<(n + 63) / 64, 64>>>(data, n);
}

void launch(int *data, float *reals, double *wide, int n, int threads, bool flag) {
  halo<<<(n + 127) / 128, 128>>>(data, data, n);
  byGridIndex<<<n / 64, 64>>>(data);
  local<<<1, 32>>>(reals);
  inElements<<<1, threads, threads * TWIN(sizeof(float), 1)>>>(reals);
  bySize<<<1, 64, n * sizeof(TWIN(double, float))>>>(wide, n);
  guesses<<<1, 64>>>(data, n, threads, flag);
}
