// What cannot be followed lowers a kernel's status and draws no finding. The other kernels are still checked.
// RUN: not warptidy check --cuda-path none --format json %s > %t.json
// RUN: FileCheck %s --input-file %t.json --implicit-check-not='"check":'

#include "absent.h"

// CHECK: "check": "cuda-missing-barrier"
// CHECK: "function": "whole"
// CHECK-LABEL: "name": "whole"
// CHECK: "status": "analysed"
__global__ void whole(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  a[threadIdx.x] = s[127 - threadIdx.x];
}

// CHECK-LABEL: "name": "undeclaredCall"
// CHECK: "status": "partial"
// CHECK-NEXT: "reason": "{{.*}}WAIT_FOR_BLOCK
__global__ void undeclaredCall(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  WAIT_FOR_BLOCK();
  a[threadIdx.x] = s[127 - threadIdx.x];
}

// CHECK-LABEL: "name": "bodyElsewhere"
// CHECK: "status": "partial"
// CHECK-NEXT: "reason": "{{.*}}waitForBlock
__device__ void waitForBlock();
__global__ void bodyElsewhere(int *a) {
  __shared__ int s[128];
  s[threadIdx.x] = a[threadIdx.x];
  waitForBlock();
  a[threadIdx.x] = s[127 - threadIdx.x];
}

// CHECK-LABEL: "name": "jumpsBack"
// CHECK: "status": "partial"
// CHECK-NEXT: "reason": "{{.*}}a jump goes backwards
__global__ void jumpsBack(int *a) {
again:
  if (--a[threadIdx.x])
    goto again;
}

// CHECK-LABEL: "name": "sharedInPtx"
// CHECK: "status": "partial"
// CHECK-NEXT: "reason": "{{.*}}inline PTX uses shared memory
__global__ void sharedInPtx(unsigned address) {
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(threadIdx.x));
}

// CHECK-LABEL: "name": "standIn"
// CHECK: "status": "partial"
// CHECK-NEXT: "reason": "never instantiated; analysed with T =
template <typename T> __global__ void standIn(T *a) { a[threadIdx.x] = 0; }

// CHECK-LABEL: "name": "opaqueStandIn"
// CHECK: "status": "partial"
// CHECK-NEXT: "reason": "never instantiated; analysed with Traits = unknown"
template <typename Traits> __global__ void opaqueStandIn(typename Traits::Item *a) { Traits::run(a); }

// CHECK-LABEL: "name": "noStandIn"
// CHECK: "status": "skipped"
// CHECK-NEXT: "reason": "no instantiation of the template compiles here"
template <template <int> class Tile> __global__ void noStandIn(Tile<4> *a) { a->run(); }

// CHECK-LABEL: "name": "brokenOperator"
// CHECK: "status": "partial"
// CHECK-NEXT: "reason": "{{.*}}WAIT_FOR_ALL
struct Cell {
  __device__ void operator+=(int) { WAIT_FOR_ALL(); }
};
__global__ void brokenOperator(Cell *cells) { cells[threadIdx.x] += 1; }
