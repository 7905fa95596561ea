// nvcc calls a member template without the keyword `template`. Comparisons stay comparisons.
// DEFINE: %{check} = warptidy check '--checks=-cuda-unchecked-*'
// RUN: %{check} --cuda-path none %s -- -I%S/../analysis/Inputs | grep '1 kernel analysed.*1 file analysed'
// RUN: not %{check} --cuda-path none %s -- -I%S/../analysis/Inputs -DFAULTY | %check_only
#include "twins.h"

template <class T> struct Row {
  T cells[64];
  template <int Last> __device__ T opposite(int index) { return cells[Last - index]; }
};

template <class T> __global__ void mirror(T *out, int2 range) {
  __shared__ Row<T> row;
  row.cells[threadIdx.x] = range.x<range.y && range.y>(0);
  NEEDED(__syncthreads();)
  // CHECK: warning: {{.*}} [cuda-missing-barrier]
  out[threadIdx.x] = row.opposite<63>(threadIdx.x);
}

void start(int *out) { mirror<<<1, 64>>>(out, {}); }
