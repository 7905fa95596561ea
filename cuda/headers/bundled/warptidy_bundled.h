// The prelude for parsing CUDA with no toolkit: everything that nvcc declares
// before the first line of a .cu file.
#ifndef __WARPTIDY_BUNDLED_H
#define __WARPTIDY_BUNDLED_H
#if __INCLUDE_LEVEL__
#pragma clang system_header
#endif

// The device overloads must be declared before the C++ library's constexpr
// math functions, which would otherwise claim both sides.
#include <__clang_cuda_math_forward_declares.h>

// The C and C++ libraries leave out __float128 when they see this.
#define __CUDACC__ 1
#include <climits>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include <cuda_runtime.h>
#include <warptidy/device_library.h>
#include <warptidy/overlay.h>
#endif
