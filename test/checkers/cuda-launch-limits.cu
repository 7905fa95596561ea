// Another file in the folder might opt in for these kernels.
// RUN: %empty && cp %s limits.cu
// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' limits.cu -- -I %S
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -DFAULTY | %check_only
// RUN: not %{check} -arch=sm_86 | FileCheck %s --check-prefix=TARGET
// RIGHT: {{^}}0 findings
// TARGET: warning: the launch of 'opted' is refused: it needs 122880 bytes of shared memory, and the target allows 101376

#include "../analysis/Inputs/twins.h"

__global__ void plain() {}
__global__ void opted() {}
__global__ void __launch_bounds__(128) bounded() {}

void square(int edge) {
  const dim3 block(edge, edge);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the launch of 'plain' is refused: its block has 4096 threads, and a device allows 1024 [cuda-launch-limits]
  plain<<<1, block>>>();
}

void shapes() {
  square(TWIN(32, 64));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 256 threads, and its __launch_bounds__ allow 128
  bounded<<<1, TWIN(128, 256)>>>();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} its grid has the extent 70000 in y, and a device allows 1 to 65535
  plain<<<dim3(TWIN(70000, 1), TWIN(1, 70000)), 32>>>();
  const int count = 100;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} its grid has the extent 0 in x
  plain<<<(count + TWIN(255, 0)) / 256, 256>>>();
}

void sharedMemory() {
  cudaFuncSetAttribute(opted, cudaFuncAttributeMaxDynamicSharedMemorySize, 120 << 10);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} it needs 307200 bytes of shared memory, and the target allows 232448
  opted<<<1, 32, TWIN(120, 300) << 10>>>();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} nothing raises the limit of 49152
  plain<<<1, 32, TWIN(48, 64) << 10>>>();
}

// The program's own tests of a limit, and a refusal that it expects.
void inOneBlock(int threads) { plain<<<1, threads>>>(); }

bool tested(const cudaDeviceProp &device) {
  int threads = 4096;
  if (threads <= 1024)
    inOneBlock(threads);
  if (threads <= device.maxThreadsPerBlock)
    plain<<<1, threads>>>();
  return true;
}

bool expected() {
  plain<<<1, 2048>>>();
  return cudaGetLastError() == cudaErrorInvalidConfiguration;
}
