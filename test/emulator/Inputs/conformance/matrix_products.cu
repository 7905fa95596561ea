// mma.sync in each shape and type, ldmatrix, stmatrix and movmatrix, and the conversions that feed them.
#include "buffers.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// The sixteen operands of a product: D and C, then A, then B.
#define C1 "{%0}"
#define C2 "{%0,%1}"
#define C4 "{%0,%1,%2,%3}"
#define A1 "{%4}"
#define A2 "{%4,%5}"
#define A4 "{%4,%5,%6,%7}"
#define A8 "{%4,%5,%6,%7,%8,%9,%10,%11}"
#define B1 "{%12}"
#define B2 "{%12,%13}"
#define B4 "{%12,%13,%14,%15}"
#define FOUR(kind, x, at) kind(x[at]), kind(x[at + 1]), kind(x[at + 2]), kind(x[at + 3])
using Register_r = unsigned;
using Register_d = double;
#define PRODUCT(name, kind, as, bs, cs, left, right, sums) {                                      \
    const Register_##kind *a = (Register_##kind *)in.left + threadIdx.x * 16;                     \
    const Register_##kind *b = (Register_##kind *)in.right + threadIdx.x * 16 + 8;                \
    Register_##kind c[4];                                                                         \
    for (int i = 0; i < 4; i++) c[i] = ((Register_##kind *)in.sums)[threadIdx.x * 16 + 12 + i];   \
    asm volatile("mma.sync.aligned." name " " C##cs ", " A##as ", " B##bs ", " C##cs ";"          \
                 : FOUR("+" #kind, c, 0) : FOUR(#kind, a, 0), FOUR(#kind, a, 4), FOUR(#kind, b, 0)); \
    report(name, c, cs); }

struct Inputs { void *halves, *bfloats, *floats, *longFloats, *doubles, *integers, *extremes, *e4m3s, *e5m2s; };

template <class T> __device__ void report(const char *name, const T *values, int count) {
    unsigned long long hash = 0, bits = 0;
    for (int i = 0; i < count; i++) memcpy(&bits, values + i, sizeof(T)), hash = hash * 1000003 + bits;
    hash = (hash ^ hash >> 29) * (2 * threadIdx.x + 1);
    for (int step = 16; step; step /= 2) hash += __shfl_xor_sync(~0u, hash, step);
    if (threadIdx.x == 0) printf("%s: %016llx\n", name, hash);
}

__global__ void products(Inputs in) {
    PRODUCT("m16n8k8.row.col.f16.f16.f16.f16", r, 2, 1, 2, halves, halves, halves);
    PRODUCT("m16n8k8.row.col.f32.f16.f16.f32", r, 2, 1, 4, halves, halves, floats);
    PRODUCT("m16n8k16.row.col.f16.f16.f16.f16", r, 4, 2, 2, halves, halves, halves);
    PRODUCT("m16n8k16.row.col.f32.f16.f16.f32", r, 4, 2, 4, halves, halves, floats);
    PRODUCT("m16n8k8.row.col.f32.bf16.bf16.f32", r, 2, 1, 4, bfloats, bfloats, floats);
    PRODUCT("m16n8k16.row.col.f32.bf16.bf16.f32", r, 4, 2, 4, bfloats, bfloats, floats);
    PRODUCT("m16n8k4.row.col.f32.tf32.tf32.f32", r, 2, 1, 4, longFloats, floats, floats);
    PRODUCT("m16n8k8.row.col.f32.tf32.tf32.f32", r, 4, 2, 4, floats, longFloats, floats);
    PRODUCT("m8n8k16.row.col.s32.s8.s8.s32", r, 1, 1, 2, integers, integers, integers);
    PRODUCT("m16n8k16.row.col.s32.u8.s8.s32", r, 2, 1, 4, integers, integers, integers);
    PRODUCT("m16n8k32.row.col.s32.s8.u8.s32", r, 4, 2, 4, integers, integers, integers);
    PRODUCT("m16n8k32.row.col.satfinite.s32.s8.s8.s32", r, 4, 2, 4, integers, integers, extremes);
    PRODUCT("m8n8k32.row.col.s32.s4.s4.s32", r, 1, 1, 2, integers, integers, integers);
    PRODUCT("m16n8k64.row.col.s32.u4.s4.s32", r, 4, 2, 4, integers, integers, integers);
    PRODUCT("m16n8k256.row.col.s32.b1.b1.s32.and.popc", r, 4, 2, 4, integers, integers, integers);
    PRODUCT("m16n8k32.row.col.f32.e4m3.e4m3.f32", r, 4, 2, 4, e4m3s, e4m3s, floats);
    PRODUCT("m16n8k32.row.col.f32.e5m2.e4m3.f32", r, 4, 2, 4, e5m2s, e4m3s, floats);
    PRODUCT("m8n8k4.row.col.f64.f64.f64.f64", d, 1, 1, 2, doubles, doubles, doubles);
    PRODUCT("m16n8k4.row.col.f64.f64.f64.f64", d, 2, 1, 4, doubles, doubles, doubles);
    PRODUCT("m16n8k8.row.col.f64.f64.f64.f64", d, 4, 2, 4, doubles, doubles, doubles);
    PRODUCT("m16n8k16.row.col.f64.f64.f64.f64", d, 8, 4, 4, doubles, doubles, doubles);
}

#define LOAD(name, count) { unsigned r[4] = {};                                                   \
    asm volatile("ldmatrix.sync.aligned.m8n8." name ".shared.b16 " C##count ", [%4];"             \
                 : FOUR("+r", r, 0) : "r"(inShared(rows[lane * 5 % 32])) : "memory");             \
    report("ldmatrix." name, r, count); }
#define STORE(name, count) { __syncwarp();                                                        \
    asm volatile("stmatrix.sync.aligned.m8n8." name ".shared.b16 [%4], " C##count ";"             \
                 :: FOUR("r", own, 0), "r"(inShared(rows[lane * 7 % 32])) : "memory");            \
    __syncwarp();                                                                                 \
    report("stmatrix." name, rows[lane], 4); }
#define CONVERT(text) { unsigned r;                                                               \
    asm("{ .reg .b16 h; " text " }" : "=r"(r) : "f"(x), "f"(y), "r"(own[0] & 0x3bff7bff));        \
    report(text, &r, 1); }

__global__ void moves(const unsigned *words) {
    __shared__ __align__(16) unsigned rows[32][4];
    const int lane = threadIdx.x;
    unsigned own[4], turned;
    for (int i = 0; i < 4; i++) rows[lane][i] = words[lane * 4 + i], own[i] = words[128 + lane * 4 + i];
    __syncwarp();
    LOAD("x1", 1) LOAD("x2", 2) LOAD("x4", 4) LOAD("x1.trans", 1) LOAD("x2.trans", 2) LOAD("x4.trans", 4)
    STORE("x1", 1) STORE("x2", 2) STORE("x4", 4) STORE("x1.trans", 1) STORE("x2.trans", 2) STORE("x4.trans", 4)
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(turned) : "r"(own[0]));
    report("movmatrix", &turned, 1);

    const float x = __uint_as_float(own[1] & 0x87fff000 | 0x40000000), y = __uint_as_float(own[2] & 0x87ffffff | 0x38000000);
    CONVERT("cvt.rna.tf32.f32 %0, %1;") CONVERT("cvt.rn.tf32.f32 %0, %1;") CONVERT("cvt.rz.tf32.f32 %0, %2;")
    CONVERT("cvt.rn.satfinite.e4m3x2.f32 h, %1, %2; cvt.u32.u16 %0, h;")
    CONVERT("cvt.rn.satfinite.relu.e5m2x2.f32 h, %1, %2; cvt.u32.u16 %0, h;")
    CONVERT("cvt.rn.satfinite.e4m3x2.f16x2 h, %3; cvt.rn.f16x2.e4m3x2 %0, h;")
}

int main() {
    void *bytes = buffer<unsigned char>(2048, 0, 255);
    // The low bits of the long floats are those that tf32 drops.
    const Inputs in = {buffer<half>(1024, -4, 4), buffer<nv_bfloat16>(1024, -9, 9), buffer<float>(512, -99, 99),
                       buffer<float>(512, 2049, 2060), buffer<double>(512, -999, 999), bytes,
                       buffer<int>(512, 0x7fff0000, 0x7fffff00), buffer<unsigned char>(2048, 0x30, 0x47),
                       buffer<unsigned char>(2048, 0xb8, 0xc3)};
    products<<<1, 32>>>(in);
    moves<<<1, 32>>>((unsigned *)bytes);
    show("input", (char *)bytes, 2048);
}
