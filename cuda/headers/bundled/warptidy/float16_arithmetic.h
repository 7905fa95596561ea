// One 16-bit family's arithmetic; see float16_family.h. A float has over twice
// the digits, so computing in float and rounding gives the exactly rounded
// result.

#define __WARPTIDY_UNARY(__qualifiers, __name, __pairName, __result)           \
  __qualifiers __H __name(__H __x) {                                           \
    const float __a = __x;                                                     \
    return __result;                                                           \
  }                                                                            \
  __qualifiers __H2 __pairName(__H2 __v) {                                     \
    return {__name(__v.x), __name(__v.y)};                                     \
  }
#define __WARPTIDY_BINARY(__Result, __name, __pairName, __result)              \
  __WARPTIDY_BOTH __Result __name(__H __x, __H __y) {                          \
    const float __a = __x, __b = __y;                                          \
    return __result;                                                           \
  }                                                                            \
  __WARPTIDY_BOTH __H2 __pairName(__H2 __u, __H2 __v) {                        \
    return {__name(__u.x, __v.x), __name(__u.y, __v.y)};                       \
  }
#define __WARPTIDY_SATURATE(__x) __builtin_fminf(__builtin_fmaxf(__x, 0), 1)

#define __WARPTIDY_OPERATION(__name, __op)                                     \
  __WARPTIDY_BINARY(__H, __h##__name, __h##__name##2, __a __op __b)            \
  __WARPTIDY_BINARY(__H, __h##__name##_rn, __h##__name##2_rn, __a __op __b)    \
  __WARPTIDY_BINARY(__H, __h##__name##_sat, __h##__name##2_sat,                \
                    __WARPTIDY_SATURATE(__a __op __b))
__WARPTIDY_OPERATION(add, +)
__WARPTIDY_OPERATION(sub, -)
__WARPTIDY_OPERATION(mul, *)
#undef __WARPTIDY_OPERATION
__WARPTIDY_BINARY(__H, __hdiv, __h2div, __a / __b)
__WARPTIDY_BINARY(__H, __hmax, __hmax2, __builtin_fmaxf(__a, __b))
__WARPTIDY_BINARY(__H, __hmin, __hmin2, __builtin_fminf(__a, __b))
__WARPTIDY_UNARY(__WARPTIDY_BOTH, __hneg, __hneg2, -__a)
__WARPTIDY_UNARY(__WARPTIDY_BOTH, __habs, __habs2, __builtin_fabsf(__a))

#define __WARPTIDY_FMA(__suffix, __result)                                     \
  __WARPTIDY_BOTH __H __hfma##__suffix(__H __a, __H __b, __H __c) {            \
    const __H __sum = (double)__a * (double)__b + (double)__c;                 \
    return __result;                                                           \
  }                                                                            \
  __WARPTIDY_BOTH __H2 __hfma2##__suffix(__H2 __a, __H2 __b, __H2 __c) {       \
    return {__hfma##__suffix(__a.x, __b.x, __c.x),                             \
            __hfma##__suffix(__a.y, __b.y, __c.y)};                            \
  }
__WARPTIDY_FMA(, __sum)
__WARPTIDY_FMA(_sat, __WARPTIDY_SATURATE(__sum))
__WARPTIDY_FMA(_relu, (float)__sum < 0 ? __H(0) : __sum)
#undef __WARPTIDY_FMA

#define __WARPTIDY_OPERATOR(__T, __op, __function)                             \
  __host__ __device__ inline __T operator __op(const __T &__a,                 \
                                               const __T &__b) {               \
    return __function(__a, __b);                                               \
  }                                                                            \
  __host__ __device__ inline __T &operator __op## =                            \
      (__T & __a, const __T &__b) {                                            \
    return __a = __function(__a, __b);                                         \
  }
__WARPTIDY_OPERATOR(__H, +, __hadd)
__WARPTIDY_OPERATOR(__H, -, __hsub)
__WARPTIDY_OPERATOR(__H, *, __hmul)
__WARPTIDY_OPERATOR(__H, /, __hdiv)
__host__ __device__ inline __H operator-(const __H &__x) { return __hneg(__x); }
__WARPTIDY_OPERATOR(__H2, +, __hadd2)
__WARPTIDY_OPERATOR(__H2, -, __hsub2)
__WARPTIDY_OPERATOR(__H2, *, __hmul2)
__WARPTIDY_OPERATOR(__H2, /, __h2div)
__host__ __device__ inline __H2 operator-(const __H2 &__v) {
  return __hneg2(__v);
}
#undef __WARPTIDY_OPERATOR

// The comparison operators need no overloads: they go through operator float.
#define __WARPTIDY_COMPARISON(__name, __result)                                \
  __WARPTIDY_BINARY(bool, __h##__name, __h##__name##2, __result)               \
  __WARPTIDY_BOTH bool __hb##__name##2(__H2 __u, __H2 __v) {                   \
    return __h##__name(__u.x, __v.x) && __h##__name(__u.y, __v.y);             \
  }                                                                            \
  __WARPTIDY_BOTH unsigned __h##__name##2_mask(__H2 __u, __H2 __v) {           \
    return __h##__name(__u.x, __v.x) * 0xffffu |                               \
           __h##__name(__u.y, __v.y) * 0xffff0000u;                            \
  }
__WARPTIDY_COMPARISON(eq, __a == __b)
__WARPTIDY_COMPARISON(ne, __builtin_islessgreater(__a, __b))
__WARPTIDY_COMPARISON(lt, __a < __b)
__WARPTIDY_COMPARISON(le, __a <= __b)
__WARPTIDY_COMPARISON(gt, __a > __b)
__WARPTIDY_COMPARISON(ge, __a >= __b)
__WARPTIDY_COMPARISON(equ, !__builtin_islessgreater(__a, __b))
__WARPTIDY_COMPARISON(neu, __a != __b)
__WARPTIDY_COMPARISON(ltu, !(__a >= __b))
__WARPTIDY_COMPARISON(leu, !(__a > __b))
__WARPTIDY_COMPARISON(gtu, !(__a <= __b))
__WARPTIDY_COMPARISON(geu, !(__a < __b))
#undef __WARPTIDY_COMPARISON
__WARPTIDY_BOTH bool __hisnan(__H __x) { return __builtin_isnan((float)__x); }
__WARPTIDY_BOTH int __hisinf(__H __x) {
  return __builtin_isinf_sign((float)__x);
}

#define __WARPTIDY_MATH(__name)                                                \
  __WARPTIDY_UNARY(__WARPTIDY_DEVICE, h##__name, h2##__name, __name##f(__a))
__WARPTIDY_MATH(ceil)
__WARPTIDY_MATH(cos)
__WARPTIDY_MATH(exp)
__WARPTIDY_MATH(exp10)
__WARPTIDY_MATH(exp2)
__WARPTIDY_MATH(floor)
__WARPTIDY_MATH(log)
__WARPTIDY_MATH(log10)
__WARPTIDY_MATH(log2)
__WARPTIDY_MATH(rint)
__WARPTIDY_MATH(rsqrt)
__WARPTIDY_MATH(sin)
__WARPTIDY_MATH(sqrt)
__WARPTIDY_MATH(tanh)
__WARPTIDY_MATH(trunc)
__WARPTIDY_UNARY(__WARPTIDY_DEVICE, hrcp, h2rcp, 1 / __a)
#undef __WARPTIDY_MATH
#undef __WARPTIDY_SATURATE
#undef __WARPTIDY_BINARY
#undef __WARPTIDY_UNARY

#define __WARPTIDY_SHUFFLE(__name, __Lane)                                     \
  __WARPTIDY_DEVICE __H __name(unsigned __mask, __H __x, __Lane __lane,        \
                               int __width = 32) {                             \
    return __NAME(__short_as_, )(                                              \
        __name(__mask, __NAME(__, _as_short)(__x), __lane, __width));          \
  }                                                                            \
  __WARPTIDY_DEVICE __H2 __name(unsigned __mask, __H2 __v, __Lane __lane,      \
                                int __width = 32) {                            \
    return __builtin_bit_cast(                                                 \
        __H2, __name(__mask, __builtin_bit_cast(int, __v), __lane, __width));  \
  }
__WARPTIDY_SHUFFLE(__shfl_sync, int)
__WARPTIDY_SHUFFLE(__shfl_up_sync, unsigned)
__WARPTIDY_SHUFFLE(__shfl_down_sync, unsigned)
__WARPTIDY_SHUFFLE(__shfl_xor_sync, int)
#undef __WARPTIDY_SHUFFLE

__WARPTIDY_DEVICE __H __ldg(const __H *__address) { return *__address; }
__WARPTIDY_DEVICE __H2 __ldg(const __H2 *__address) { return *__address; }
__WARPTIDY_DEVICE __H atomicAdd(__H *__address, __H __x) {
  return (float)__atomic_fetch_add(&__address->__value, __x.__value,
                                   __ATOMIC_RELAXED);
}
__WARPTIDY_DEVICE __H2 atomicAdd(__H2 *__address, __H2 __v) {
  return {atomicAdd(&__address->x, __v.x), atomicAdd(&__address->y, __v.y)};
}
