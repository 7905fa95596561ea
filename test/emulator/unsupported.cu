// What the emulator lacks stops the program with its name and line, but only if it is reached.
// RUN: warptidy run %s -o %t | FileCheck %s --check-prefix=UNREACHED
// RUN: not %t ptx 2>&1 | FileCheck %s --check-prefix=PTX
// RUN: not %t tensor 2>&1 | FileCheck %s --check-prefix=TENSOR
// RUN: not %t modifier 2>&1 | FileCheck %s --check-prefix=MODIFIER
// RUN: not %t label 2>&1 | FileCheck %s --check-prefix=LABEL
// RUN: not %t call 2>&1 | FileCheck %s --check-prefix=CALL
// RUN: not warptidy run -DIPC %s 2>&1 | FileCheck %s --check-prefix=API
#include <cstdio>

__device__ int elsewhere(int);

__global__ void attempt(char what, int value) {
  // PTX: unsupported.cu:[[@LINE+2]]:5: error: the emulator does not support wgmma: the PTX instruction 'wgmma.fence.sync.aligned'
  if (what == 'p')
    asm volatile("wgmma.fence.sync.aligned;");
  // TENSOR: unsupported.cu:[[@LINE+2]]:5: error: the emulator does not support tensor maps: the PTX instruction 'cp.async.bulk.tensor.1d
  if (what == 't')
    asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {%1}], [%1];" ::"l"(0ll), "r"(value));
  // MODIFIER: unsupported.cu:[[@LINE+2]]:5: error: {{.*}} 'min.relu.s32'
  if (what == 'm')
    asm volatile("min.relu.s32 %0, %0, 1;" : "+r"(value));
  // LABEL: unsupported.cu:[[@LINE+2]]:5: error: {{.*}} 'again:'
  if (what == 'l')
    asm volatile("again: .pragma \"nounroll\"; again: bar.sync 0;");
  // CALL: unsupported.cu:[[@LINE+2]]:{{.*}} error: {{.*}} a call of 'elsewhere(int)', which has no definition
  if (what == 'c')
    value = elsewhere(value);
  // UNREACHED: value 3
  printf("value %d\n", value);
}

int main(int count, char **words) {
  attempt<<<1, 1>>>(count > 1 ? words[1][0] : 0, 3);
#ifdef IPC
  // API: undefined symbol: cudaIpcCloseMemHandle
  // API-NEXT: unsupported.cu:[[@LINE+1]]
  cudaIpcCloseMemHandle(nullptr);
#endif
  return cudaDeviceSynchronize();
}
