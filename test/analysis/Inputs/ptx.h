// Thin wrappers of PTX, as projects write them.
#define INLINE __device__ inline
INLINE unsigned shared(const void *at) { return (unsigned)__cvta_generic_to_shared(at); }
INLINE void fetch(void *to, const void *from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared(to)), "l"(from));
}
INLINE void commit() { asm volatile("cp.async.commit_group;"); }
template <int Pending> INLINE void await() { asm volatile("cp.async.wait_group %0;" ::"n"(Pending)); }

INLINE void meet(int number, int threads) { asm volatile("bar.sync %0, %1;" ::"r"(number), "r"(threads)); }
INLINE void signal(int number, int threads) { asm volatile("bar.arrive %0, %1;" ::"r"(number), "r"(threads)); }

using Gate = unsigned long long;
INLINE void open(Gate &gate, int count) { asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(&gate)), "r"(count)); }
INLINE void arrive(Gate &gate) { asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared(&gate))); }
INLINE void expect(Gate &gate, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(&gate)), "r"(bytes));
}
INLINE void pass(Gate &gate, int parity) {
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;\n"
               "@p bra DONE; bra AGAIN; DONE: }" ::"r"(shared(&gate)), "r"(parity));
}
INLINE void fetchAll(void *to, const void *from, int bytes, Gate &gate) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               ::"r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(&gate)));
}
