// The macros of cutil.h check only under _DEBUG; those of cutil_inline.h always do.
// RUN: %cuda_bundled --cuda-host-only -E -P %s | FileCheck %s --check-prefixes=CHECK,RELEASE
// RUN: %cuda_bundled --cuda-host-only -E -P %s -D_DEBUG | FileCheck %s --check-prefixes=CHECK,DEBUG
#include <cutil_inline.h>

// CHECK: void calls() {
void calls() {
  // RELEASE-NEXT: {{^ *}}cudaFree(0);
  // DEBUG-NEXT: check((cudaFree(0))
  CUDA_SAFE_CALL(cudaFree(0));
  // RELEASE-NEXT: {{^ *}};
  // DEBUG-NEXT: check(cudaGetLastError()
  CUT_CHECK_ERROR("launch");
  // CHECK-NEXT: check((cudaFree(0))
  cutilSafeCall(cudaFree(0));
}
