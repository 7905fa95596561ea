// Experiments on races between blocks, overruns, unwritten reads and the faults of host code.
// RUN: %empty && cp %s memory.cu
// RUN: %exits 1 warptidy confirm memory.cu --cuda-path none '--checks=-cuda-unchecked-*' --on emulator --format json -o report.json
// RUN: %verdicts < report.json | FileCheck %s

// CHECK: confirmed on {{.*}} the write on {{.*}} ran while the read on {{.*}} was held, both of sum[0]{{.*}} repaired not-reproduced
__global__ void total(const int *in, int *sum) {
  if (threadIdx.x == 0)
    *sum += in[blockIdx.x];
}

// CHECK: confirmed on {{.*}} the read on {{.*}} ran while the write on {{.*}} of thread 63 {{.*}} repaired not-reproduced: no other block came
__global__ void earlyTicket(int *staged, unsigned *tickets, int *out) {
  __shared__ bool isLast;
  staged[blockIdx.x * 64 + threadIdx.x] = blockIdx.x;
  __threadfence();
  if (threadIdx.x == 0)
    isLast = atomicAdd(tickets, 1) == gridDim.x - 1;
  __syncthreads();
  if (isLast)
    for (unsigned block = 0; block < gridDim.x; ++block)
      out[threadIdx.x] += staged[block * 64 + threadIdx.x];
}

// CHECK: confirmed on {{.*}} was about to write byte {{.*}} of 'line' on {{.*}}, which has 32 bytes
__global__ void inElements(const int *in) {
  extern __shared__ int line[];
  line[threadIdx.x] = in[threadIdx.x];
}

// CHECK: confirmed on {{.*}} was about to write byte 16 of 'own' on {{.*}}, which has 16 bytes
__global__ void local(int *out) {
  int own[4];
  for (int j = 0; j <= 4; ++j)
    own[j] = j;
  out[threadIdx.x] = own[threadIdx.x % 4];
}

// CHECK: confirmed on {{.*}} was about to read byte {{.*}} of 'half' on {{.*}}, which no thread had written
__global__ void unwritten(int *out) {
  __shared__ int half[32];
  if (threadIdx.x < 16)
    half[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = half[threadIdx.x];
}

__global__ void fill(int *out) { out[threadIdx.x] = 1; }

int main(int argc, char **) {
  int *a, *b, *managed;
  unsigned *tickets;
  cudaMalloc(&a, 1024), cudaMalloc(&b, 1024), cudaMalloc(&tickets, 4), cudaMallocManaged(&managed, 128);
  cudaMemset(a, 0, 1024), cudaMemset(b, 0, 1024), cudaMemset(tickets, 0, 4);
  fill<<<1, 32>>>(managed);
  // CHECK: memory.cu:[[@LINE+1]] {{.*}} confirmed on {{.*}} in the program's run, the host reads byte 0
  const int early = managed[0];
  // CHECK: memory.cu:[[@LINE+1]] {{.*}} confirmed on {{.*}} its block has 2048 threads
  fill<<<1, 2048>>>(a);
  if (argc > 5)
    // CHECK: memory.cu:[[@LINE+1]] {{.*}} inconclusive {{.*}} does not show it
    fill<<<1, 4096>>>(a);
  total<<<4, 32>>>(a, b);
  earlyTicket<<<3, 64>>>(a, tickets, b);
  inElements<<<1, 32, 32>>>(a);
  unwritten<<<1, 32>>>(a);
  if (argc > 5)
    local<<<1, 32>>>(a);
  return cudaDeviceSynchronize() + early > 9;
}
