// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include "../analysis/Inputs/twins.h"
#include <cstdio>

__global__ void fill(int *out, int first) { out[first + threadIdx.x] = 1; }
__global__ void add(const int *in, int *out) { out[threadIdx.x] += in[threadIdx.x]; }
void elsewhere();

int sumOf(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: the host reads byte 0 of 'managed' while kernel 'fill', which it has not waited for, may be writing it [cuda-stream-race]
    sum += values[i];
  return sum;
}

int beforeAnyWait(int count) {
  int *managed;
  cudaMallocManaged(&managed, count * sizeof(int));
  fill<<<1, 32>>>(managed, 0);
  NEEDED(cudaDeviceSynchronize();)
  return sumOf(managed, count);
}

struct Lane {
  cudaStream_t stream;
  int *pinned;
};

void wrongStream(int *device) {
  Lane lanes[6];
  for (Lane &each : lanes) {
    cudaStreamCreate(&each.stream);
    cudaMallocHost(&each.pinned, 128);
  }
  int *source;
  cudaMalloc(&source, 128);
  cudaMemcpyAsync(lanes[1].pinned, source, 128, cudaMemcpyDeviceToHost, lanes[1].stream);
  cudaStreamSynchronize(lanes[0 NEEDED(+ 1)].stream);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: the host reads byte 12 of an allocation while 'cudaMemcpyAsync', which
  printf("%d\n", lanes[1].pinned[3]);
}

void acrossStreams(int *out) {
  cudaStream_t first, second;
  cudaEvent_t done;
  int *data;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&done);
  cudaMalloc(&data, 256);
  fill<<<1, 32, 0, first>>>(data, 0);
  fill<<<1, 32, 0, second>>>(data, 32);
  cudaEventRecord(done, first);
  NEEDED(cudaStreamWaitEvent(second, done);)
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: kernel 'add' reads byte 0 of 'data' while kernel 'fill', which is in another stream, may be writing it
  add<<<1, 32, 0, second>>>(data, out);
}

void sourceReused(int rounds) {
  int *pinned, *device;
  cudaMallocHost(&pinned, 4), cudaMalloc(&device, 4);
  for (int round = 0; round < rounds; ++round) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: the host writes byte 0 of 'pinned' while 'cudaMemcpyAsync', which it has not waited for, may be reading it
    *pinned = round;
    cudaMemcpyAsync(device, pinned, 4, cudaMemcpyHostToDevice);
    NEEDED(cudaStreamSynchronize(0);)
  }
}

int inAnyStream(const int *device, cudaStream_t stream) {
  int *pinned;
  cudaMallocHost(&pinned, 4);
  cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  NEEDED(cudaStreamSynchronize(stream);)
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: the host reads byte 0 of 'pinned'
  return *pinned;
}

// Each of these may wait, or the host reads other bytes.
int harmless(bool waits, cudaStream_t unknown) {
  int *data, copy[1], sum = 0;
  cudaMallocManaged(&data, 256);
  fill<<<1, 32>>>(data, 0);
  sum += data[32];
  elsewhere();
  sum += data[0];
  fill<<<1, 32>>>(data, 0);
  if (waits)
    cudaDeviceSynchronize();
  sum += data[0];
  fill<<<1, 32>>>(data, 0);
  cudaStreamSynchronize(unknown);
  sum += data[0];
  fill<<<1, 32>>>(data, 0);
  cudaMemcpyAsync(copy, data, 4, cudaMemcpyDeviceToHost);
  return sum + copy[0] + data[0];
}
