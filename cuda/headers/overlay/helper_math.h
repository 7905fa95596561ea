// A stand-in for helper_math.h of the CUDA samples, for trees that lost it:
// arithmetic on the float, int and uint vectors, component by component.
#pragma once
#include <cuda_runtime.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#define __WARPTIDY_BOTH __host__ __device__ inline

// The expression once for each component, with the component as its last
// argument.
#define __WARPTIDY_EACH2(__f, ...) __f(__VA_ARGS__, x), __f(__VA_ARGS__, y)
#define __WARPTIDY_EACH3(__f, ...)                                             \
  __WARPTIDY_EACH2(__f, __VA_ARGS__), __f(__VA_ARGS__, z)
#define __WARPTIDY_EACH4(__f, ...)                                             \
  __WARPTIDY_EACH3(__f, __VA_ARGS__), __f(__VA_ARGS__, w)
#define __WARPTIDY_MAP(__T, __n, ...)                                          \
  make_##__T##__n(__WARPTIDY_EACH##__n(__VA_ARGS__))
#define __WARPTIDY_SAME(__value, __c) __value
#define __WARPTIDY_PREFIX(__f, __c) __f(__a.__c)
#define __WARPTIDY_INFIX(__op, __c) __a.__c __op __b.__c
#define __WARPTIDY_CALL(__f, __c) __f(__a.__c, __b.__c)

#define __WARPTIDY_OPERATOR(__T, __n, __op)                                    \
  __WARPTIDY_BOTH __T##__n operator __op(__T##__n __a, __T##__n __b) {         \
    return __WARPTIDY_MAP(__T, __n, __WARPTIDY_INFIX, __op);                   \
  }                                                                            \
  __WARPTIDY_BOTH __T##__n operator __op(__T##__n __a, __T __b) {              \
    return __a __op make_##__T##__n(__b);                                      \
  }                                                                            \
  __WARPTIDY_BOTH __T##__n operator __op(__T __a, __T##__n __b) {              \
    return make_##__T##__n(__a) __op __b;                                      \
  }                                                                            \
  __WARPTIDY_BOTH void operator __op## = (__T##__n & __a, __T##__n __b) {      \
    __a = __a __op __b;                                                        \
  }                                                                            \
  __WARPTIDY_BOTH void operator __op## = (__T##__n & __a, __T __b) {           \
    __a = __a __op __b;                                                        \
  }
#define __WARPTIDY_UNARY(__T, __n, __name, __f)                                \
  __WARPTIDY_BOTH __T##__n __name(__T##__n __a) {                              \
    return __WARPTIDY_MAP(__T, __n, __WARPTIDY_PREFIX, __f);                   \
  }
#define __WARPTIDY_BINARY(__T, __n, __f)                                       \
  __WARPTIDY_BOTH __T##__n __f(__T##__n __a, __T##__n __b) {                   \
    return __WARPTIDY_MAP(__T, __n, __WARPTIDY_CALL, __f);                     \
  }
#define __WARPTIDY_CONVERSION(__T, __n, __From)                                \
  __WARPTIDY_BOTH __T##__n make_##__T##__n(__From##__n __a) {                  \
    return __WARPTIDY_MAP(__T, __n, __WARPTIDY_PREFIX, __T);                   \
  }

#define __WARPTIDY_VECTOR(__T, __n, __min, __max)                              \
  __WARPTIDY_BOTH __T##__n make_##__T##__n(__T __a) {                          \
    return __WARPTIDY_MAP(__T, __n, __WARPTIDY_SAME, __a);                     \
  }                                                                            \
  __WARPTIDY_CONVERSION(__T, __n, float)                                       \
  __WARPTIDY_CONVERSION(__T, __n, int)                                         \
  __WARPTIDY_CONVERSION(__T, __n, uint)                                        \
  __WARPTIDY_OPERATOR(__T, __n, +)                                             \
  __WARPTIDY_OPERATOR(__T, __n, -)                                             \
  __WARPTIDY_OPERATOR(__T, __n, *)                                             \
  __WARPTIDY_OPERATOR(__T, __n, /)                                             \
  __WARPTIDY_UNARY(__T, __n, operator-, -)                                     \
  __WARPTIDY_BINARY(__T, __n, __min)                                           \
  __WARPTIDY_BINARY(__T, __n, __max)                                           \
  __WARPTIDY_BOTH __T##__n clamp(__T##__n __a, __T##__n __low,                 \
                                 __T##__n __high) {                            \
    return __max(__low, __min(__a, __high));                                   \
  }                                                                            \
  __WARPTIDY_BOTH __T##__n clamp(__T##__n __a, __T __low, __T __high) {        \
    return clamp(__a, make_##__T##__n(__low), make_##__T##__n(__high));        \
  }
#define __WARPTIDY_FAMILY(__T, __min, __max)                                   \
  __WARPTIDY_VECTOR(__T, 2, __min, __max)                                      \
  __WARPTIDY_VECTOR(__T, 3, __min, __max)                                      \
  __WARPTIDY_VECTOR(__T, 4, __min, __max)                                      \
  __WARPTIDY_BOTH __T clamp(__T __a, __T __low, __T __high) {                  \
    return __max(__low, __min(__a, __high));                                   \
  }                                                                            \
  __WARPTIDY_BOTH __T##2 make_##__T##2(__T##3 __a) { return {__a.x, __a.y}; }  \
  __WARPTIDY_BOTH __T##3 make_##__T##3(__T##4 __a) {                           \
    return {__a.x, __a.y, __a.z};                                              \
  }                                                                            \
  __WARPTIDY_BOTH __T##3 make_##__T##3(__T##2 __a, __T __z = 0) {              \
    return {__a.x, __a.y, __z};                                                \
  }                                                                            \
  __WARPTIDY_BOTH __T##4 make_##__T##4(__T##3 __a, __T __w = 0) {              \
    return {__a.x, __a.y, __a.z, __w};                                         \
  }                                                                            \
  __WARPTIDY_BOTH __T dot(__T##2 __a, __T##2 __b) {                            \
    return __a.x * __b.x + __a.y * __b.y;                                      \
  }                                                                            \
  __WARPTIDY_BOTH __T dot(__T##3 __a, __T##3 __b) {                            \
    return __a.x * __b.x + __a.y * __b.y + __a.z * __b.z;                      \
  }                                                                            \
  __WARPTIDY_BOTH __T dot(__T##4 __a, __T##4 __b) {                            \
    return __a.x * __b.x + __a.y * __b.y + __a.z * __b.z + __a.w * __b.w;      \
  }
__WARPTIDY_FAMILY(float, fminf, fmaxf)
__WARPTIDY_FAMILY(int, min, max)
__WARPTIDY_FAMILY(uint, min, max)

#define __WARPTIDY_INTERPOLATION(__V)                                          \
  __WARPTIDY_BOTH __V fracf(__V __a) { return __a - floorf(__a); }             \
  __WARPTIDY_BOTH __V smoothstep(__V __a, __V __b, __V __x) {                  \
    const __V __t = clamp((__x - __a) / (__b - __a), 0.0f, 1.0f);              \
    return __t * __t * (3.0f - 2.0f * __t);                                    \
  }
#define __WARPTIDY_GEOMETRY(__n)                                               \
  __WARPTIDY_UNARY(int, __n, abs, abs)                                         \
  __WARPTIDY_UNARY(float, __n, fabs, fabsf)                                    \
  __WARPTIDY_UNARY(float, __n, floorf, floorf)                                 \
  __WARPTIDY_BINARY(float, __n, fmodf)                                         \
  __WARPTIDY_INTERPOLATION(float##__n)                                         \
  __WARPTIDY_BOTH float##__n lerp(float##__n __a, float##__n __b, float __t) { \
    return __a + __t * (__b - __a);                                            \
  }                                                                            \
  __WARPTIDY_BOTH float length(float##__n __a) {                               \
    return sqrtf(dot(__a, __a));                                               \
  }                                                                            \
  __WARPTIDY_BOTH float##__n normalize(float##__n __a) {                       \
    return __a / length(__a);                                                  \
  }
__WARPTIDY_INTERPOLATION(float)
__WARPTIDY_GEOMETRY(2)
__WARPTIDY_GEOMETRY(3)
__WARPTIDY_GEOMETRY(4)

// C++20 has this one.
#if __cplusplus < 202002L
__WARPTIDY_BOTH float lerp(float __a, float __b, float __t) {
  return __a + __t * (__b - __a);
}
#endif
__WARPTIDY_BOTH float3 reflect(float3 __ray, float3 __normal) {
  return __ray - 2.0f * dot(__normal, __ray) * __normal;
}
__WARPTIDY_BOTH float3 cross(float3 __a, float3 __b) {
  return {__a.y * __b.z - __a.z * __b.y, __a.z * __b.x - __a.x * __b.z,
          __a.x * __b.y - __a.y * __b.x};
}

#undef __WARPTIDY_BOTH
#undef __WARPTIDY_EACH2
#undef __WARPTIDY_EACH3
#undef __WARPTIDY_EACH4
#undef __WARPTIDY_MAP
#undef __WARPTIDY_SAME
#undef __WARPTIDY_PREFIX
#undef __WARPTIDY_INFIX
#undef __WARPTIDY_CALL
#undef __WARPTIDY_OPERATOR
#undef __WARPTIDY_UNARY
#undef __WARPTIDY_BINARY
#undef __WARPTIDY_CONVERSION
#undef __WARPTIDY_VECTOR
#undef __WARPTIDY_FAMILY
#undef __WARPTIDY_INTERPOLATION
#undef __WARPTIDY_GEOMETRY
