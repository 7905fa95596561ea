// One 16-bit family's types and conversions; see float16_family.h.
// __H is the scalar and __H2 the pair.

struct __WARPTIDY_RAW(__H) {
  unsigned short x;
};
struct alignas(4) __WARPTIDY_RAW(__H2) {
  unsigned short x, y;
};

struct __H {
  __WARPTIDY_NATIVE __value;

  __H() = default;
  template <class __T,
            class = typename std::enable_if<std::is_arithmetic<__T>::value ||
                                            std::is_enum<__T>::value>::type>
  __host__ __device__ constexpr __H(__T __x) : __value(__x) {}
  __host__ __device__ constexpr __H(float __x) : __value(__x) {}
  __host__ __device__ constexpr __H(__WARPTIDY_RAW(__H) __bits)
      : __value(__builtin_bit_cast(__WARPTIDY_NATIVE, __bits.x)) {}
  // From the other family.
  template <class __T, class = decltype(__T::__value)>
  __host__ __device__ constexpr explicit __H(const __T &__x)
      : __value((float)__x.__value) {}

  __host__ __device__ constexpr operator float() const { return __value; }
  __host__ __device__ operator __WARPTIDY_RAW(__H)() const {
    return {__builtin_bit_cast(unsigned short, __value)};
  }
};

struct alignas(4) __H2 {
  __H x, y;

  __H2() = default;
  __host__ __device__ constexpr __H2(__H __x, __H __y) : x(__x), y(__y) {}
  __host__ __device__ __H2(__WARPTIDY_RAW(__H2) __bits)
      : x(__WARPTIDY_RAW(__H){__bits.x}), y(__WARPTIDY_RAW(__H){__bits.y}) {}
  __host__ __device__ operator __WARPTIDY_RAW(__H2)() const {
    return __builtin_bit_cast(__WARPTIDY_RAW(__H2), *this);
  }
};

__WARPTIDY_BOTH short __NAME(__, _as_short)(__H __x) {
  return __builtin_bit_cast(short, __x);
}
__WARPTIDY_BOTH unsigned short __NAME(__, _as_ushort)(__H __x) {
  return __builtin_bit_cast(unsigned short, __x);
}
__WARPTIDY_BOTH __H __NAME(__short_as_, )(short __x) {
  return __builtin_bit_cast(__H, __x);
}
__WARPTIDY_BOTH __H __NAME(__ushort_as_, )(unsigned short __x) {
  return __builtin_bit_cast(__H, __x);
}

__WARPTIDY_BOTH float __NAME(__, 2float)(__H __x) { return __x; }
__WARPTIDY_BOTH __H __NAME(__double2, )(double __x) { return __x; }
__WARPTIDY_BOTH __H __NAME(__float2, )(float __x) { return __x; }
__WARPTIDY_BOTH __H __NAME(__float2, _rn)(float __x) { return __x; }
// Where the nearest value lies on the wrong side, its neighbour is the answer.
__WARPTIDY_BOTH __H __NAME(__float2, _rd)(float __x) {
  const short __bits = __NAME(__, _as_short)(__x);
  return __NAME(__short_as_, )(
      (float)__H(__x) > __x ? __bits + (__bits < 0 ? 1 : -1) : __bits);
}
__WARPTIDY_BOTH __H __NAME(__float2, _ru)(float __x) {
  return -(float)__NAME(__float2, _rd)(-__x);
}
__WARPTIDY_BOTH __H __NAME(__float2, _rz)(float __x) {
  return __x < 0 ? __NAME(__float2, _ru)(__x) : __NAME(__float2, _rd)(__x);
}

#define __WARPTIDY_INTEGER(__T, __name)                                        \
  __WARPTIDY_BOTH __H __NAME(__##__name##2, _rn)(__T __x) { return __x; }      \
  __WARPTIDY_DEVICE __T __NAME(__, 2##__name##_rn)(__H __x) {                  \
    return __float2##__name##_rn(__x);                                         \
  }                                                                            \
  __WARPTIDY_DEVICE __T __NAME(__, 2##__name##_rz)(__H __x) {                  \
    return __float2##__name##_rz(__x);                                         \
  }                                                                            \
  __WARPTIDY_DEVICE __T __NAME(__, 2##__name##_rd)(__H __x) {                  \
    return __float2##__name##_rd(__x);                                         \
  }                                                                            \
  __WARPTIDY_DEVICE __T __NAME(__, 2##__name##_ru)(__H __x) {                  \
    return __float2##__name##_ru(__x);                                         \
  }
__WARPTIDY_INTEGER(int, int)
__WARPTIDY_INTEGER(unsigned, uint)
__WARPTIDY_INTEGER(long long, ll)
__WARPTIDY_INTEGER(unsigned long long, ull)
#undef __WARPTIDY_INTEGER
__WARPTIDY_BOTH __H __NAME(__short2, _rn)(short __x) { return __x; }
__WARPTIDY_BOTH __H __NAME(__ushort2, _rn)(unsigned short __x) { return __x; }

__WARPTIDY_BOTH __H2 __NAME(make_, 2)(__H __x, __H __y) { return {__x, __y}; }
__WARPTIDY_BOTH __H2 __NAME(__halves2, 2)(__H __x, __H __y) {
  return {__x, __y};
}
__WARPTIDY_BOTH __H2 __NAME(__floats2, 2_rn)(float __x, float __y) {
  return {__x, __y};
}
__WARPTIDY_BOTH __H2 __NAME(__float2, 2_rn)(float __x) { return {__x, __x}; }
__WARPTIDY_BOTH __H2 __NAME(__float22, 2_rn)(float2 __v) {
  return {__v.x, __v.y};
}
__WARPTIDY_BOTH float2 __NAME(__, 22float2)(__H2 __v) { return {__v.x, __v.y}; }
__WARPTIDY_BOTH float __low2float(__H2 __v) { return __v.x; }
__WARPTIDY_BOTH float __high2float(__H2 __v) { return __v.y; }
__WARPTIDY_BOTH __H __NAME(__low2, )(__H2 __v) { return __v.x; }
__WARPTIDY_BOTH __H __NAME(__high2, )(__H2 __v) { return __v.y; }
__WARPTIDY_BOTH __H2 __NAME(__low2, 2)(__H2 __v) { return {__v.x, __v.x}; }
__WARPTIDY_BOTH __H2 __NAME(__high2, 2)(__H2 __v) { return {__v.y, __v.y}; }
__WARPTIDY_BOTH __H2 __NAME(__lows2, 2)(__H2 __a, __H2 __b) {
  return {__a.x, __b.x};
}
__WARPTIDY_BOTH __H2 __NAME(__highs2, 2)(__H2 __a, __H2 __b) {
  return {__a.y, __b.y};
}
__WARPTIDY_BOTH __H2 __lowhigh2highlow(__H2 __v) { return {__v.y, __v.x}; }
