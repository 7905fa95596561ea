// A 16-bit floating-point type, its pair and their functions. The includer
// names the types and gives __WARPTIDY_NAME, which spells the family into a
// name.
#include <cuda_runtime.h>
#include <type_traits>

#define __WARPTIDY_PASTE(__a, __b) __a##__b
#define __WARPTIDY_RAW(__T) __WARPTIDY_PASTE(__T, _raw)
#define __WARPTIDY_BOTH static __host__ __device__ inline
#define __WARPTIDY_DEVICE static __device__ inline
#define __H __WARPTIDY_SCALAR
#define __H2 __WARPTIDY_PAIR
#define __NAME __WARPTIDY_NAME

#include <warptidy/float16_types.h>
#include <warptidy/float16_arithmetic.h>

#undef __NAME
#undef __H2
#undef __H
#undef __WARPTIDY_DEVICE
#undef __WARPTIDY_BOTH
#undef __WARPTIDY_RAW
#undef __WARPTIDY_PASTE
#undef __WARPTIDY_NAME
#undef __WARPTIDY_PAIR
#undef __WARPTIDY_SCALAR
#undef __WARPTIDY_NATIVE
