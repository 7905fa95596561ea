// Warps that produce and consume, through mbarriers, bulk copies and named barriers.
#include "mbarriers.h"
constexpr int ROUNDS = 7, STAGES = 3;

__global__ void ring(const int *in, int *out) {
    __shared__ __align__(128) int held[STAGES][64];
    __shared__ uint64_t full[STAGES], empty[STAGES];
    const int t = threadIdx.x;
    if (t < STAGES) initialise(full + t, 1), initialise(empty + t, 2);
    fenceForCopies();
    __syncthreads();
    if (t >= 64) {
        if (isElected())
            for (int round = 0; round < ROUNDS; round++) {
                const int stage = round % STAGES;
                await(empty + stage, round / STAGES % 2 ^ 1);
                arriveAndExpect(full + stage, 256);
                bulkLoad(held[stage], in + round * 64 + 32, 128, full + stage);
                bulkLoad(held[stage] + 32, in + round * 64, 128, full + stage);
            }
        return;
    }
    for (int round = 0; round < ROUNDS; round++) {
        await(full + round % STAGES, round / STAGES % 2);
        out[t] = out[t] * 3 + held[round % STAGES][63 - t];
        __syncwarp();
        if (isElected()) arrive(empty + round % STAGES);
    }
}

__global__ void bulkStores(const int *in, int *out) {
    __shared__ __align__(128) int held[2][96];
    for (int round = 0; round < 4; round++) {
        if (threadIdx.x == 0) asm volatile("cp.async.bulk.wait_group.read 1;" ::: "memory");
        __syncthreads();
        held[round % 2][95 - threadIdx.x] = in[threadIdx.x] + round;
        fenceForCopies();
        __syncthreads();
        if (threadIdx.x == 0) bulkStore(out + round * 96, held[round % 2], sizeof held[0]);
    }
    if (threadIdx.x == 0) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

__global__ void trackedCopies(const int *in, int *out) {
    __shared__ int held[ROUNDS][32];
    __shared__ uint64_t full[ROUNDS];
    const int t = threadIdx.x;
    if (t < ROUNDS) initialise(full + t, 32);
    __syncthreads();
    for (int round = 0; round < ROUNDS; round++)
        if (t < 32) {
            asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(inShared(&held[round][t])), "l"(in + round * 32 + t) : "memory");
            asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(inShared(full + round)) : "memory");
        } else {
            await(full + round, 0);
            out[t] = out[t] * 3 + held[round][t * 5 % 32];
        }
    asm volatile("cp.async.wait_all;" ::: "memory");
}

// One thread takes a barrier through its states, and notes what each test says.
__global__ void states(const int *, int *out) {
    __shared__ uint64_t gate;
    if (threadIdx.x) return;
    uint64_t token = 0;
#define STEP(text) asm volatile("{ .reg .pred p; " text " }" : "+l"(token), "=r"(*out++) : "r"(inShared(&gate)) : "memory")
#define TESTED(text) STEP(text " mbarrier.test_wait.shared.b64 p, [%2], %0; selp.u32 %1, 1, 0, p;")
    initialise(&gate, 5);
    STEP("mbarrier.test_wait.parity.shared.b64 p, [%2], 0; selp.u32 %1, 1, 0, p;");
    STEP("mbarrier.test_wait.parity.shared.b64 p, [%2], 1; selp.u32 %1, 1, 0, p;");
    STEP("mbarrier.arrive.noComplete.shared.b64 %0, [%2], 2; mbarrier.pending_count.b64 %1, %0;");
    TESTED("mbarrier.arrive_drop.shared.b64 %0, [%2];");
    TESTED("mbarrier.expect_tx.relaxed.cta.shared.b64 [%2], 48; mbarrier.arrive.shared.b64 %0, [%2], 2;");
    TESTED("mbarrier.complete_tx.relaxed.cta.shared.b64 [%2], 32;");
    TESTED("mbarrier.complete_tx.relaxed.cta.shared.b64 [%2], 16;");
    TESTED("mbarrier.arrive.shared.b64 %0, [%2], 3;");
    TESTED("mbarrier.arrive.shared.b64 _, [%2];");
    STEP("mbarrier.inval.shared.b64 [%2]; elect.sync %1|p, 1;");
}

__global__ void namedRing(const int *in, int *out) {
    __shared__ int held[2][32];
    const int t = threadIdx.x;
    for (int round = 0; round < ROUNDS; round++) {
        const int full = 1 + round % 2, empty = 3 + round % 2;
        if (t < 32) {
            if (round >= 2) asm volatile("bar.sync %0, 96;" ::"r"(empty) : "memory");
            asm volatile("st.shared.b32 [%0], %1;" ::"r"(inShared(&held[round % 2][t])), "r"(in[round * 32 + t]) : "memory");
            asm volatile("bar.arrive %0, 96;" ::"r"(full) : "memory");
        } else {
            int value;
            asm volatile("bar.sync %0, 96;" ::"r"(full) : "memory");
            asm volatile("ld.shared.b32 %0, [%1+4];" : "=r"(value) : "r"(inShared(&held[round % 2][t % 31])) : "memory");
            out[t] = out[t] * 3 + value;
            if (round + 2 < ROUNDS) asm volatile("bar.arrive %0, 96;" ::"r"(empty) : "memory");
        }
    }
}

#define RUN(kernel) { int *out = buffer<int>(384); kernel<<<1, 96>>>(in, out); show(#kernel, out, 384); }

int main() {
    const int *in = buffer<int>(ROUNDS * 64, -9999, 9999);
    RUN(ring) RUN(bulkStores) RUN(trackedCopies) RUN(states) RUN(namedRing)
}
