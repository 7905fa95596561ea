// DEFINE: %{check} = warptidy check --cuda-path none --checks='-cuda-unchecked-*' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include <cstdlib>
#include <cstring>
#include <vector>
#include "../analysis/Inputs/twins.h"

struct Shape {
  int width;
};
__global__ void twice(float *data) { data[threadIdx.x] *= 2; }
__global__ void widthOf(const Shape TWIN(, &) shape, int *out) { *out = shape.width; }
__global__ void ignores(float *data, float *unused) { *data = unused ? 1 : 0; }
void pin(void *);

void toKernel(int *out) {
  std::vector<float> values(32);
  float *device, *heap = (float *)malloc(128);
  cudaMalloc(&device, 128);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: kernel 'twice' reads through argument 1, which is host memory ('values') that is neither pinned nor managed [cuda-memory-space]
  twice<<<1, 32>>>(TWIN(device, values.data()));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: kernel 'twice' reads through argument 1, which is host memory
  twice<<<1, 32>>>(TWIN(device, heap));
  const Shape shape = {4};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: kernel 'widthOf' reads through argument 1, which is host memory ('shape')
  widthOf<<<1, 1>>>(shape, out);
}

float onHost() {
  float *first, *second;
  TWIN(cudaMallocManaged, cudaMalloc)(&first, 128);
  TWIN(cudaMallocHost, cudaMalloc)(&second, 128);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the host writes device memory ('second')
  memset(second, 0, 128);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the host reads device memory ('first')
  return first[1];
}

template <typename T> T *allocate() {
  T *memory;
  TWIN(cudaMallocManaged, cudaMalloc)(&memory, sizeof(T));
  return memory;
}

void deepCopy() {
  float **table = allocate<float *>();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the host writes device memory
  cudaMalloc(&table[0], 128);
}

// A pointer that is not followed, one that may have been pinned, and one that may be either.
void harmless(bool onDevice) {
  float *device, *heap = (float *)malloc(128), *either = heap;
  cudaMalloc(&device, 128);
  ignores<<<1, 1>>>(device, heap);
  if (onDevice)
    either = &device[4];
  if (onDevice)
    twice<<<1, 4>>>(either);
  else
    *either = 0;
  pin(heap);
  twice<<<1, 32>>>(heap);
}
