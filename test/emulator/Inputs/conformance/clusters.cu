// Clusters: their registers and limits, and each way to reach another block's shared memory.
#include "mbarriers.h"
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ unsigned inBlock(const void *address, unsigned rank) {
    unsigned mapped;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(mapped) : "r"(inShared(address)), "r"(rank));
    return mapped;
}

__global__ void registers(const int *, int *out) {
    __shared__ int cell;
    const cg::cluster_group cluster = cg::this_cluster();
    const int *last = cluster.map_shared_rank(&cell, cluster.num_blocks() - 1);
    const dim3 places[] = {cluster.block_index(), cluster.dim_blocks(), __clusterIdx(), __clusterGridDimInClusters(),
                           dim3(cluster.block_rank(), cluster.thread_rank(), __clusterDimIsSpecified()),
                           dim3(cluster.query_shared_rank(last), __isClusterShared(last), __isGlobal(last))};
    unsigned hash = 0;
    for (const dim3 &each : places) hash = ((hash * 31 + each.x) * 31 + each.y) * 31 + each.z;
    if (threadIdx.x == 5) out[cg::this_grid().block_rank()] = hash;
}

template <int blocks> __global__ void __cluster_dims__(blocks) histogram(const int *in, int *out) {
    extern __shared__ int bins[];
    cg::cluster_group cluster = cg::this_cluster();
    bins[threadIdx.x] = 0;
    cluster.sync();
    const int value = in[blockIdx.x * 64 + threadIdx.x];
    atomicAdd(cluster.map_shared_rank(bins, value / 64 % blocks) + value % 64, 1);
    auto token = cluster.barrier_arrive();
    cluster.barrier_wait(static_cast<decltype(token) &&>(token));
    out[blockIdx.x * 64 + threadIdx.x] = bins[threadIdx.x];
}

// Each block gets a row from its neighbour's stores, one from its neighbour's copy, and one from block 0's multicast.
__global__ void __cluster_dims__(4, 1, 1) messages(const int *in, int *out) {
    __shared__ __align__(128) int own[64], got[3][64];
    __shared__ uint64_t full;
    const unsigned t = threadIdx.x, rank = cg::this_cluster().block_rank(), next = (rank + 1) % 4;
    own[t] = in[blockIdx.x * 64 + t];
    if (t == 0) initialise(&full, 1), arriveAndExpect(&full, sizeof got);
    fenceForCopies();
    __syncthreads();
    asm volatile("fence.mbarrier_init.release.cluster; barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;" ::: "memory");
    asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];"
                 ::"r"(inBlock(&got[0][63 - t], next)), "r"(own[t] + 1), "r"(inBlock(&full, next)) : "memory");
    if (t == 0)
        asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];"
                     ::"r"(inBlock(got[1], next)), "r"(inShared(own)), "r"(inBlock(&full, next)) : "memory");
    if (t == 32 && rank == 0)
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 256, [%2], %3;"
                     ::"r"(inShared(got[2])), "l"(in + blockIdx.x * 16), "r"(inShared(&full)), "h"(uint16_t(15)) : "memory");
    await(&full, 0);
    cg::this_cluster().sync();
    int far;
    asm volatile("ld.shared::cluster.b32 %0, [%1];" : "=r"(far) : "r"(inBlock(&got[0][t], 3 - rank)) : "memory");
    out[blockIdx.x * 64 + t] = ((got[0][t] * 31 + got[1][t]) * 31 + got[2][t]) * 31 + far;
    cg::this_cluster().sync();
}

void launch(const char *name, void (*kernel)(const int *, int *), dim3 grid, dim3 cluster = 0) {
    static const int *in = buffer<int>(512, 0, 9999);
    int *out = buffer<int>(512);
    cudaLaunchAttribute shape = {cudaLaunchAttributeClusterDimension};
    shape.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    const cudaLaunchConfig_t config = {grid, 64, 256, 0, &shape, cluster.x != 0};
    cudaLaunchKernelEx(&config, kernel, in, out);
    if (const cudaError_t status = cudaGetLastError()) printf("%s: %s\n", name, cudaGetErrorName(status));
    else show(name, out, 512);
}

int main() {
    launch("no clusters", registers, dim3(3, 2));
    launch("clusters of one", registers, dim3(3, 2), 1);
    launch("three axes", registers, dim3(4, 6, 2), dim3(2, 2, 2));
    launch("odd clusters", registers, dim3(2, 6), dim3(1, 3));
    launch("uneven grid", registers, 5, 2);
    launch("too large", registers, 16, 16);
    check(cudaFuncSetAttribute(registers, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    launch("opted in", registers, 16, 16);
    launch("still too large", registers, 32, 32);
    launch("histogram of two", histogram<2>, 8);
    launch("histogram of eight", histogram<8>, 8, 8);
    launch("other cluster", histogram<2>, 8, 4);
    launch("messages", messages, 8);
}
