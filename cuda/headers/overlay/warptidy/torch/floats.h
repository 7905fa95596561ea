// PyTorch's narrow floating-point types. They compute in float.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <limits>
#include <stdint.h>

#define __WARPTIDY_TORCH_MIXED(T, op, Other, Result, Wide)                     \
  inline C10_HOST_DEVICE Result operator op(T a, Other b) {                    \
    return Wide(float(a)) op Wide(b);                                          \
  }                                                                            \
  inline C10_HOST_DEVICE Result operator op(Other a, T b) {                    \
    return Wide(a) op Wide(float(b));                                          \
  }
#define __WARPTIDY_TORCH_OPERATOR(T, op)                                       \
  inline C10_HOST_DEVICE T operator op(const T &a, const T &b) {               \
    return float(a) op float(b);                                               \
  }                                                                            \
  inline C10_HOST_DEVICE T &operator op## = (T & a, const T &b) {              \
    return a = a op b;                                                         \
  }                                                                            \
  inline C10_HOST_DEVICE float &operator op## = (float &a, const T &b) {       \
    return a op## = float(b);                                                  \
  }                                                                            \
  __WARPTIDY_TORCH_MIXED(T, op, float, float, float)                           \
  __WARPTIDY_TORCH_MIXED(T, op, double, double, double)                        \
  __WARPTIDY_TORCH_MIXED(T, op, int, T, float)                                 \
  __WARPTIDY_TORCH_MIXED(T, op, int64_t, T, float)

// Native is CUDA's type of the same format.
#define __WARPTIDY_TORCH_FLOAT(T, Bits, Native, conversions, largest, step)    \
  namespace c10 {                                                              \
  struct T {                                                                   \
    Bits x;                                                                    \
    struct from_bits_t {};                                                     \
    static constexpr from_bits_t from_bits() { return {}; }                    \
    T() = default;                                                             \
    constexpr T(Bits bits, from_bits_t) : x(bits) {}                           \
    C10_HOST_DEVICE T(float value) : x(__bits(Native(value))) {}               \
    C10_HOST_DEVICE operator float() const { return float(__native(x)); }      \
  conversions                                                                  \
                                                                               \
      private : static C10_HOST_DEVICE Bits                                    \
                __bits(Native value) {                                         \
      return *reinterpret_cast<Bits *>(&value);                                \
    }                                                                          \
    static C10_HOST_DEVICE Native __native(Bits bits) {                        \
      return *reinterpret_cast<Native *>(&bits);                               \
    }                                                                          \
  };                                                                           \
  __WARPTIDY_TORCH_OPERATOR(T, +)                                              \
  __WARPTIDY_TORCH_OPERATOR(T, -)                                              \
  __WARPTIDY_TORCH_OPERATOR(T, *)                                              \
  __WARPTIDY_TORCH_OPERATOR(T, /)                                              \
  inline C10_HOST_DEVICE T operator-(const T &a) { return -float(a); }         \
  }                                                                            \
  template <> class std::numeric_limits<c10::T> {                              \
    static constexpr c10::T __of(unsigned bits) {                              \
      return {Bits(bits), c10::T::from_bits()};                                \
    }                                                                          \
                                                                               \
  public:                                                                      \
    static constexpr bool is_specialized = true, is_signed = true,             \
                          is_integer = false, has_infinity = sizeof(Bits) > 1; \
    static constexpr c10::T max() { return __of(largest); }                    \
    static constexpr c10::T min() { return __of(step); }                       \
    static constexpr c10::T lowest() {                                         \
      return __of(largest | 1 << (8 * sizeof(Bits) - 1));                      \
    }                                                                          \
    static constexpr c10::T infinity() { return __of(largest + 1); }           \
    static constexpr c10::T quiet_NaN() { return __of(Bits(~0) >> 1); }        \
  };

__WARPTIDY_TORCH_FLOAT(
    Half, uint16_t, __half,
    C10_HOST_DEVICE Half(const __half &value) : x(
        __bits(value)) {} C10_HOST_DEVICE
    operator __half() const { return __native(x); },
    0x7bff, 0x400)
__WARPTIDY_TORCH_FLOAT(
    BFloat16, uint16_t, __nv_bfloat16,
    C10_HOST_DEVICE BFloat16(const __nv_bfloat16 &value) : x(
        __bits(value)) {} explicit C10_HOST_DEVICE
    operator __nv_bfloat16() const { return __native(x); },
    0x7f7f, 0x80)
__WARPTIDY_TORCH_FLOAT(Float8_e4m3fn, uint8_t, __nv_fp8_e4m3, , 0x7e, 8)
__WARPTIDY_TORCH_FLOAT(Float8_e5m2, uint8_t, __nv_fp8_e5m2, , 0x7b, 4)
// CUDA lacks AMD's formats, so these round as its nearest ones do.
__WARPTIDY_TORCH_FLOAT(Float8_e4m3fnuz, uint8_t, __nv_fp8_e4m3, , 0x7f, 8)
__WARPTIDY_TORCH_FLOAT(Float8_e5m2fnuz, uint8_t, __nv_fp8_e5m2, , 0x7f, 4)
#undef __WARPTIDY_TORCH_FLOAT
#undef __WARPTIDY_TORCH_OPERATOR
#undef __WARPTIDY_TORCH_MIXED

namespace c10 {
// Without these, Clang cannot choose between float's and __half's.
#define __WARPTIDY_TORCH_COMPARISON(op)                                        \
  template <class T, std::enable_if_t<std::is_same<T, Half>::value, int> = 0>  \
  C10_HOST_DEVICE bool operator op(T a, T b) {                                 \
    return float(a) op float(b);                                               \
  }
__WARPTIDY_TORCH_COMPARISON(==)
__WARPTIDY_TORCH_COMPARISON(!=)
__WARPTIDY_TORCH_COMPARISON(<)
__WARPTIDY_TORCH_COMPARISON(>)
__WARPTIDY_TORCH_COMPARISON(<=)
__WARPTIDY_TORCH_COMPARISON(>=)
#undef __WARPTIDY_TORCH_COMPARISON

inline __device__ Half __ldg(const Half *from) { return *from; }
inline __device__ BFloat16 __ldg(const BFloat16 *from) { return *from; }
} // namespace c10
