// PyTorch's qualifiers and checks. A failed check does not return, so what it
// tests is a fact for the launches behind it. Messages are not compiled.
#pragma once
#include <assert.h>

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__
#define C10_ALWAYS_INLINE inline
#define C10_NOINLINE
#define C10_RESTRICT __restrict
#define C10_UNUSED __attribute__((unused))
#define C10_API
#define C10_EXPORT
#define TORCH_API
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_LIKELY(test) (test)
#define C10_UNLIKELY(test) (test)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_0 __launch_bounds__(256, 4)
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define C10_CONCATENATE_IMPL(a, b) a##b
#define C10_CONCATENATE(a, b) C10_CONCATENATE_IMPL(a, b)
#define C10_STRINGIZE_IMPL(text) #text
#define C10_STRINGIZE(text) C10_STRINGIZE_IMPL(text)
#define CUDA_KERNEL_ASSERT(test) assert(test);
#define CUDA_KERNEL_ASSERT_MSG(test, message) assert(test);

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 9
#define TORCH_VERSION_PATCH 0

#define TORCH_CHECK(test, ...)                                                 \
  if (!(test)) {                                                               \
    __builtin_trap();                                                          \
  }
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) __builtin_trap()
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_WARN(...) ((void)0)
#define TORCH_WARN_ONCE(...) ((void)0)

// The bodies that follow these are compiled, and never run.
#define __WARPTIDY_TORCH_BINDINGS(module)                                      \
  static void C10_CONCATENATE(__warptidy_bindings_, __COUNTER__)(              \
      ::__warptidy_opaque::Opaque & module)
#define PYBIND11_MODULE(name, module) __WARPTIDY_TORCH_BINDINGS(module)
#define TORCH_LIBRARY(name, module) __WARPTIDY_TORCH_BINDINGS(module)
#define TORCH_LIBRARY_FRAGMENT(name, module) __WARPTIDY_TORCH_BINDINGS(module)
#define TORCH_LIBRARY_IMPL(name, key, module) __WARPTIDY_TORCH_BINDINGS(module)
