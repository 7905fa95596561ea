// The warp matrix types of nvcuda::wmma. The loads, stores and products are
// declared and not defined, since a fragment's layout is private to the GPU.
#pragma once
#include <cuda_bf16.h>

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
} // namespace precision

template <class __Use, int __m, int __n, int __k, class __T,
          class __Layout = void>
struct fragment {
  typedef typename std::conditional<std::is_same<__T, precision::tf32>::value,
                                    float, __T>::type element_type;
  // Half operands have 16 elements in each lane whatever their shape.
  static constexpr int num_elements =
      std::is_same<__Use, accumulator>::value ? __m * __n / 32
      : std::is_same<__T, __half>::value
          ? 16
          : (std::is_same<__Use, matrix_a>::value ? __m : __n) * __k / 32;
  element_type x[num_elements];
};

template <class __Fragment>
__device__ void fill_fragment(__Fragment &__fragment,
                              typename __Fragment::element_type __value) {
  for (int __i = 0; __i < __Fragment::num_elements; ++__i)
    __fragment.x[__i] = __value;
}
template <class __Fragment, class __T>
__device__ void load_matrix_sync(__Fragment &, const __T *, unsigned,
                                 layout_t = mem_row_major);
template <class __Fragment, class __T>
__device__ void store_matrix_sync(__T *, const __Fragment &, unsigned,
                                  layout_t);
template <class __D, class __A, class __B, class __C>
__device__ void mma_sync(__D &, const __A &, const __B &, const __C &,
                         bool = false);
__device__ float __float_to_tf32(float);
} // namespace wmma
} // namespace nvcuda
