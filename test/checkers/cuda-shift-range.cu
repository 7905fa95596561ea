// RUN: not warptidy check --cuda-path none --checks='-*,cuda-shift-range' %s | %check_only

__global__ void lanesUpToMine(unsigned *a) {
  a[threadIdx.x] = (1u << (threadIdx.x % 32 + 1)) - 1;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread 31 shifts a 32-bit value by 32: the GPU gives 0, an x86 host 1
}

__global__ void rotate(unsigned *a, const unsigned *counts) {
  unsigned x = a[threadIdx.x], r = counts[threadIdx.x] & 31;
  a[threadIdx.x] = x << r | x >> (32 - r);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} shifts a 32-bit value by 32: the GPU gives 0, an x86 host shifts by 0{{.*}} (medium severity)
}

__global__ void narrowOne(unsigned long long *a) {
  a[threadIdx.x] |= 1 << a[threadIdx.x] % 64;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} shifts a 32-bit value by
}

__global__ void signedValue(int *a, int n) {
  a[threadIdx.x] >>= min(n, 32);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: this shifts a 32-bit value by 32: the GPU gives 0 or -1, by the sign
}

__global__ void negativeCount(unsigned *a) {
  a[threadIdx.x] <<= (int)threadIdx.x % 8 - 4;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} shifts a 32-bit value by -{{[1-4]}}:
}

__global__ void wideValue(unsigned long long *a) {
  a[threadIdx.x] = 1ull << threadIdx.x % 65;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: thread 64 shifts a 64-bit value by 64
}

__host__ __device__ unsigned lowBits(int count) { return (1u << count) - 1; }
// CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} by 32: the GPU gives 0, an x86 host 1{{.*}} (high severity)
__global__ void callsLowBits(unsigned *a) { a[threadIdx.x] = lowBits(threadIdx.x % 33); }
// CHECK: :[[@LINE-1]]:[[#]]: note: in the call to 'lowBits' here

// The rest must stay silent.

__global__ void nothingKnown(unsigned *a, int n) { a[threadIdx.x] >>= n; }

__global__ void maskedRotate(unsigned *a, const unsigned *counts) {
  unsigned x = a[threadIdx.x], r = counts[threadIdx.x] & 31;
  a[threadIdx.x] = x << r | x >> ((32 - r) & 31);
}

__global__ void guarded(unsigned *a, int n) {
  int k = min(n, 32);
  a[threadIdx.x] &= k == 32 ? ~0u : (1u << k) - 1;
}

__global__ void twoWords(unsigned *a, int n) {
  n &= 63;
  a[threadIdx.x] = n < 32 ? a[threadIdx.x] >> n : a[threadIdx.x] >> (n - 32);
}

__global__ void promoted(unsigned char *a) { a[threadIdx.x] >>= threadIdx.x % 32; }

__global__ void setBits(unsigned *a) {
  for (unsigned x = a[threadIdx.x]; x; ++a[threadIdx.x])
    x ^= 1u << (__ffs(x) - 1);
}

__global__ void fieldStraddlesWords(unsigned *a, const unsigned *in, int width) {
  int bit = threadIdx.x * width, skip = bit & 31;
  if (skip + width > 32)
    a[threadIdx.x] |= in[bit / 32 + 1] << (32 - skip);
}

unsigned hostOnly(unsigned x) { return x << (x & 63); }

void launch(unsigned *a, unsigned long long *wide) {
  lanesUpToMine<<<1, 128>>>(a);
  wideValue<<<1, 128>>>(wide);
  callsLowBits<<<1, 128>>>(a);
}

__global__ void inLambda(unsigned *a) {
  const auto bit = [](unsigned count) { return 1u << count; };
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}} shifts a 32-bit value by 32{{.*}} (medium severity)
  a[threadIdx.x] = bit(threadIdx.x % 32 + 1);
}
