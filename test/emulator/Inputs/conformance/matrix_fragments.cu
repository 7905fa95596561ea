// wmma in each shape, type and layout: what each lane holds, and the products.
#include "buffers.h"
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

constexpr int STRIDE = 48, CELLS = 32 * STRIDE;

template <class Fragment, class T> __device__ void spill(const Fragment &from, T *to) {
    for (int i = 0; i < from.num_elements; i++) to[threadIdx.x * 16 + i] = from.x[i];
}

template <int M, int N, int K, class Kind, class T, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(const T *in, T *held, Sum *sums, layout_t layout) {
    fragment<matrix_a, M, N, K, Kind, LayoutA> a;
    fragment<matrix_b, M, N, K, Kind, LayoutB> b;
    fragment<accumulator, M, N, K, Sum> c;
    load_matrix_sync(a, in, STRIDE);
    load_matrix_sync(b, in + CELLS, STRIDE);
    load_matrix_sync(c, sums, STRIDE, layout);
    spill(a, held);
    spill(b, held + 512);
    mma_sync(c, a, b, c);
    spill(c, sums + CELLS);
    store_matrix_sync(sums, c, STRIDE, layout == mem_row_major ? mem_col_major : mem_row_major);
}

template <int M, int N, int K, class T, class Sum, class Kind = T> void run(const char *name, int least = -4) {
    T *in = buffer<T>(2 * CELLS, least, 4), *held = buffer<T>(2048);
    Sum *sums = buffer<Sum>(2 * CELLS, -9, 9);
    multiply<M, N, K, Kind, T, Sum, row_major, col_major><<<1, 32>>>(in, held, sums, mem_row_major);
    multiply<M, N, K, Kind, T, Sum, col_major, row_major><<<1, 32>>>(in, held + 1024, sums, mem_col_major);
    printf("%dx%dx%d %s\n", M, N, K, name);
    show("  operands", held, 2048);
    show("  product", sums, CELLS);
    show("  accumulator", sums + CELLS, 512);
}

template <int M, int N> void runTypes() {
    run<M, N, 16, half, half>("half");
    run<M, N, 16, half, float>("half into float");
    run<M, N, 16, nv_bfloat16, float>("bfloat16");
    run<M, N, 16, signed char, int>("signed char");
    run<M, N, 16, unsigned char, int>("unsigned char", 0);
}

int main() {
    runTypes<16, 16>();
    runTypes<32, 8>();
    runTypes<8, 32>();
    run<16, 16, 8, float, float, precision::tf32>("tf32");
    run<8, 8, 4, double, double>("double");
}
