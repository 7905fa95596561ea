// The mbarrier instructions. A wait gives up after a time, so that no mistake can hang a GPU.
#include "buffers.h"

__device__ inline void initialise(uint64_t *barrier, unsigned count) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(inShared(barrier)), "r"(count) : "memory");
}
__device__ inline void arrive(uint64_t *barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(inShared(barrier)) : "memory");
}
__device__ inline void arriveAndExpect(uint64_t *barrier, unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(inShared(barrier)), "r"(bytes) : "memory");
}
__device__ inline void await(uint64_t *barrier, unsigned parity) {
    asm volatile("{ .reg .pred p; .reg .u64 now, end; mov.u64 end, %%globaltimer; add.u64 end, end, 10000000000;\n"
                 "again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @p bra done;\n"
                 "mov.u64 now, %%globaltimer; setp.lt.u64 p, now, end; @p bra again; trap;\n"
                 "done: }" ::"r"(inShared(barrier)), "r"(parity) : "memory");
}
__device__ inline void bulkLoad(void *to, const void *from, unsigned bytes, uint64_t *barrier) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 ::"r"(inShared(to)), "l"(from), "r"(bytes), "r"(inShared(barrier)) : "memory");
}
__device__ inline void bulkStore(void *to, const void *from, unsigned bytes) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;"
                 ::"l"(to), "r"(inShared(from)), "r"(bytes) : "memory");
}
__device__ inline void fenceForCopies() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }
__device__ inline bool isElected() {
    unsigned elected;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
    return elected;
}
