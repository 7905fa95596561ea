// Buffers of small numbers, whose sums and products are exact, and a digest of one as a line of output.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
    if (status != cudaSuccess) { printf("%s\n", cudaGetErrorName(status)); exit(1); }
}

template <class T> T *buffer(int count, int least = 0, int most = 0) {
    static unsigned state = 1;
    std::vector<T> host(count);
    for (T &each : host) each = T(float(least + int((state = state * 1664525 + 1013904223) >> 8) % (most - least + 1)));
    T *device;
    check(cudaMalloc(&device, count * sizeof(T)));
    check(cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

template <class T> void show(const char *name, const T *device, int count) {
    check(cudaGetLastError());
    std::vector<unsigned char> bytes(count * sizeof(T));
    check(cudaMemcpy(bytes.data(), device, bytes.size(), cudaMemcpyDeviceToHost));
    unsigned long long hash = 0;
    for (unsigned char each : bytes) hash = hash * 1000003 + each;
    printf("%s: %016llx\n", name, hash);
}

__device__ inline unsigned inShared(const void *address) { return __cvta_generic_to_shared(address); }
