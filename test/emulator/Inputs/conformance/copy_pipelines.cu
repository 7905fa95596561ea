// Asynchronous copies through the libraries and in PTX, up to a tensor-core product with three stages.
#include "buffers.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
constexpr int THREADS = 64, ROUNDS = 6;

__global__ void partialSources(const int *in, int *out) {
    __shared__ __align__(16) int held[3][THREADS * 4];
    const int t = threadIdx.x;
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(inShared(held[0] + 4 * t)), "l"(in + 4 * t), "r"(t % 17));
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 16, p; }"
                 ::"r"(inShared(held[1] + 4 * t)), "l"(in + 4 * t), "r"(t % 3));
    __pipeline_memcpy_async(held[2] + 4 * t, in + 2 * t, 8, t % 2 * 4);
    __pipeline_memcpy_async(held[2] + 4 * t + 2, in, 8);
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    for (int i = 0; i < 12; i++) out[t] = out[t] * 3 + held[i / 4][(255 - t + 64 * i) % 256];
}

__global__ void groupCopies(const int *in, int *out) {
    __shared__ int held[2][THREADS];
    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, held[0], in, sizeof held[0]);
    for (int round = 0; round < ROUNDS; round++) {
        cg::memcpy_async(block, held[(round + 1) % 2], size_t(THREADS), in + (round + 1) * THREADS, size_t(THREADS));
        cg::wait_prior<1>(block);
        out[threadIdx.x] = out[threadIdx.x] * 3 + held[round % 2][THREADS - 1 - threadIdx.x];
        block.sync();
    }
    cg::wait(block);
}

__global__ void threadPipeline(const int *in, int *out) {
    __shared__ int held[3][THREADS];
    cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
    for (int used = 0, fetched = 0; used < ROUNDS; used++) {
        for (; fetched < ROUNDS && fetched < used + 3; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&held[fetched % 3][threadIdx.x], in + fetched * THREADS + threadIdx.x, sizeof(int), pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        out[threadIdx.x] = out[threadIdx.x] * 5 + held[used % 3][threadIdx.x];
        pipe.consumer_release();
    }
}

__global__ void rolePipeline(const int *in, int *out) {
    __shared__ int held[2][32];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const int lane = threadIdx.x % 32;
    const bool produces = threadIdx.x >= 32;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state,
                                    produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    for (int round = 0; round < ROUNDS; round++)
        if (produces) {
            pipe.producer_acquire();
            cuda::memcpy_async(&held[round % 2][lane], in + round * 32 + lane, cuda::aligned_size_t<4>(4), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            out[lane] = out[lane] * 7 + held[round % 2][31 - lane];
            pipe.consumer_release();
        }
}

__global__ void barrierCopies(const int *in, int *out) {
    __shared__ __align__(16) int held[THREADS];
    __shared__ Barrier gate;
    const cg::thread_block block = cg::this_thread_block();
    if (threadIdx.x == 0) init(&gate, THREADS);
    block.sync();
    for (int round = 0; round < ROUNDS; round++) {
        cuda::memcpy_async(block, held, in + round * THREADS, cuda::aligned_size_t<16>(sizeof held), gate);
        gate.arrive_and_wait();
        out[threadIdx.x] = out[threadIdx.x] * 3 + held[(threadIdx.x + 35) % THREADS];
        gate.arrive_and_wait();
    }
}

// Threads drop out, eight in each round.
template <bool inGlobal> __global__ void shrinkingBarrier(const int *in, int *out) {
    __shared__ int held[THREADS];
    __shared__ Barrier own;
    Barrier &gate = inGlobal ? *(Barrier *)(out + THREADS) : own;
    if (threadIdx.x == 0) init(&gate, THREADS);
    __syncthreads();
    for (int left = THREADS; left; left -= 8) {
        if (threadIdx.x >= left) return gate.arrive_and_drop();
        held[threadIdx.x] = in[left + threadIdx.x];
        gate.wait(gate.arrive());
        out[threadIdx.x] = out[threadIdx.x] * 3 + held[left - 1 - threadIdx.x];
        gate.arrive_and_wait();
    }
}

// Each of two warps computes 16 by 8 cells, over a depth of 16 in each round.
__global__ void stagedProduct(const half *a, const half *b, float *c) {
    __shared__ __align__(16) half left[3][32][16], right[3][8][16];
    const int t = threadIdx.x, lane = t % 32;
    const auto fetch = [&](int round) {
        if (round < ROUNDS) __pipeline_memcpy_async(&left[round % 3][t / 2][t % 2 * 8], a + round * 512 + t * 8, 16);
        if (round < ROUNDS && t < 16) __pipeline_memcpy_async(&right[round % 3][t / 2][t % 2 * 8], b + round * 128 + t * 8, 16);
        __pipeline_commit();
    };
    fetch(0), fetch(1);
    float d[4] = {};
    for (int round = 0; round < ROUNDS; round++) {
        __pipeline_wait_prior(1);
        __syncthreads();
        fetch(round + 2);
        unsigned x[4], y[2];
        asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                     : "r"(inShared(&left[round % 3][t / 32 * 16 + lane % 16][lane / 16 * 8])) : "memory");
        asm volatile("ldmatrix.sync.aligned.x2.m8n8.shared.b16 {%0,%1}, [%2];" : "=r"(y[0]), "=r"(y[1])
                     : "r"(inShared(&right[round % 3][lane % 8][lane / 8 % 2 * 8])) : "memory");
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
    }
    for (int i = 0; i < 4; i++) c[t * 4 + i] = d[i];
}

#define RUN(kernel) { int *out = buffer<int>(THREADS + 2); kernel<<<1, THREADS>>>(in, out); show(#kernel, out, THREADS); }

int main() {
    const int *in = buffer<int>((ROUNDS + 1) * THREADS, -9999, 9999);
    RUN(partialSources) RUN(groupCopies) RUN(threadPipeline) RUN(rolePipeline) RUN(barrierCopies)
    RUN(shrinkingBarrier<false>) RUN(shrinkingBarrier<true>)
    const half *a = buffer<half>(ROUNDS * 512, -5, 5), *b = buffer<half>(ROUNDS * 128, -5, 5);
    float *c = buffer<float>(256);
    stagedProduct<<<1, THREADS>>>(a, b, c);
    show("stagedProduct", c, 256);
}
