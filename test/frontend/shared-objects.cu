// What nvcc takes and Clang does not leaves the kernel whole.
// RUN: %exits 1 warptidy check --cuda-path none %s | %check_only
// RUN: %exits 1 warptidy check %s | %check_only

#define UNROLL #pragma unroll /* A comment here goes on
                                 in the next line. */

struct Counter {
  int Value;
  __device__ Counter() : Value(3) {}
  __device__ ~Counter() { Value = 0; }
};
template <class T> struct Slot {
  T Value = {};
};

__global__ void plain(int *Out) {
  __shared__ Counter Cells[128];
  Cells[threadIdx.x].Value = Out[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}}[cuda-missing-barrier]
  Out[threadIdx.x] = Cells[127 - threadIdx.x].Value;
}

template <class T, bool Waits> __global__ void generic(T *Out) {
  __shared__ Slot<T> One;
  if (threadIdx.x == 0)
    One.Value = Out[128];
  if (Waits)
    __syncthreads();
  UNROLL
  for (int Round = 0; Round < 2; ++Round)
    // CHECK: :[[@LINE+1]]:{{.*}}[cuda-missing-barrier]
    Out[threadIdx.x] += One.Value;
}

// Nothing but the declaration asks for this type's size.
template <class T> __global__ void bytes(char *Out) {
  __shared__ Slot<T[32]> Storage;
  char *Raw = (char *)__builtin_addressof(Storage);
  Raw[threadIdx.x] = Out[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}}[cuda-missing-barrier]
  Out[threadIdx.x] = Raw[127 - threadIdx.x];
}

// The constructor does not run, so the threads do not collide in it.
__global__ void quiet(int *Out) {
  __shared__ Counter One;
  if (threadIdx.x == 0)
    One.Value = Out[128];
  __syncthreads();
  int Sum;
  // The operands have no comma between them.
  asm("add.s32 %0, %1, %2;" : "=r"(Sum) : "r"(One.Value) "r"(1));
  Out[threadIdx.x] = Sum;
}

cudaError_t start(int *Out) {
  plain<<<1, 128>>>(Out);
  generic<int, false><<<1, 128>>>(Out);
  bytes<float><<<1, 128>>>((char *)Out);
  quiet<<<1, 128>>>(Out);
  return cudaGetLastError();
}
// CHECK: 4 kernels analysed, 0 partly analysed, 0 skipped; 1 file analysed
