// Takes the place of cutil_math.h and helper_math.h: arithmetic on the float,
// int and uint vectors, component by component.
#pragma once
#include <cuda_runtime.h>
#include <math.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#ifndef __CUDACC__
template <class = void> int min(int a, int b) { return a < b ? a : b; }
template <class = void> int max(int a, int b) { return a < b ? b : a; }
template <class = void> uint min(uint a, uint b) { return a < b ? a : b; }
template <class = void> uint max(uint a, uint b) { return a < b ? b : a; }
#endif

#define SDK_BOTH __host__ __device__ inline

// The expression once for each component, with the component as its last
// argument.
#define SDK_EACH2(f, ...) f(__VA_ARGS__, x), f(__VA_ARGS__, y)
#define SDK_EACH3(f, ...) SDK_EACH2(f, __VA_ARGS__), f(__VA_ARGS__, z)
#define SDK_EACH4(f, ...) SDK_EACH3(f, __VA_ARGS__), f(__VA_ARGS__, w)
#define SDK_MAP(T, n, ...) make_##T##n(SDK_EACH##n(__VA_ARGS__))
#define SDK_SAME(value, c) value
#define SDK_PREFIX(f, c) f(a.c)
#define SDK_INFIX(op, c) a.c op b.c
#define SDK_CALL(f, c) f(a.c, b.c)

#define SDK_OPERATOR(T, n, op)                                                 \
  SDK_BOTH T##n operator op(T##n a, T##n b) {                                  \
    return SDK_MAP(T, n, SDK_INFIX, op);                                       \
  }                                                                            \
  SDK_BOTH T##n operator op(T##n a, T b) { return a op make_##T##n(b); }       \
  SDK_BOTH T##n operator op(T a, T##n b) { return make_##T##n(a) op b; }       \
  SDK_BOTH void operator op## = (T##n & a, T##n b) { a = a op b; }             \
  SDK_BOTH void operator op## = (T##n & a, T b) { a = a op b; }
#define SDK_UNARY(T, n, name, f)                                               \
  SDK_BOTH T##n name(T##n a) { return SDK_MAP(T, n, SDK_PREFIX, f); }
#define SDK_BINARY(T, n, f)                                                    \
  SDK_BOTH T##n f(T##n a, T##n b) { return SDK_MAP(T, n, SDK_CALL, f); }
#define SDK_CONVERSION(T, n, From)                                             \
  SDK_BOTH T##n make_##T##n(From##n a) { return SDK_MAP(T, n, SDK_PREFIX, T); }

#define SDK_VECTOR(T, n, min, max)                                             \
  SDK_BOTH T##n make_##T##n(T a) { return SDK_MAP(T, n, SDK_SAME, a); }        \
  SDK_CONVERSION(T, n, float)                                                  \
  SDK_CONVERSION(T, n, int)                                                    \
  SDK_CONVERSION(T, n, uint)                                                   \
  SDK_OPERATOR(T, n, +)                                                        \
  SDK_OPERATOR(T, n, -)                                                        \
  SDK_OPERATOR(T, n, *)                                                        \
  SDK_OPERATOR(T, n, /)                                                        \
  SDK_UNARY(T, n, operator-, -)                                                \
  SDK_BINARY(T, n, min)                                                        \
  SDK_BINARY(T, n, max)                                                        \
  SDK_BOTH T##n clamp(T##n a, T##n low, T##n high) {                           \
    return max(low, min(a, high));                                             \
  }                                                                            \
  SDK_BOTH T##n clamp(T##n a, T low, T high) {                                 \
    return clamp(a, make_##T##n(low), make_##T##n(high));                      \
  }
#define SDK_FAMILY(T, min, max)                                                \
  SDK_VECTOR(T, 2, min, max)                                                   \
  SDK_VECTOR(T, 3, min, max)                                                   \
  SDK_VECTOR(T, 4, min, max)                                                   \
  SDK_BOTH T clamp(T a, T low, T high) { return max(low, min(a, high)); }      \
  SDK_BOTH T##2 make_##T##2(T##3 a) { return {a.x, a.y}; }                     \
  SDK_BOTH T##3 make_##T##3(T##4 a) { return {a.x, a.y, a.z}; }                \
  SDK_BOTH T##3 make_##T##3(T##2 a, T z = 0) { return {a.x, a.y, z}; }         \
  SDK_BOTH T##4 make_##T##4(T##3 a, T w = 0) { return {a.x, a.y, a.z, w}; }    \
  SDK_BOTH T dot(T##2 a, T##2 b) { return a.x * b.x + a.y * b.y; }             \
  SDK_BOTH T dot(T##3 a, T##3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; } \
  SDK_BOTH T dot(T##4 a, T##4 b) {                                             \
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                      \
  }
SDK_FAMILY(float, fminf, fmaxf)
SDK_FAMILY(int, min, max)
SDK_FAMILY(uint, min, max)

#define SDK_INTERPOLATION(V)                                                   \
  SDK_BOTH V fracf(V a) { return a - floorf(a); }                              \
  SDK_BOTH V smoothstep(V a, V b, V x) {                                       \
    const V t = clamp((x - a) / (b - a), 0.0f, 1.0f);                          \
    return t * t * (3.0f - 2.0f * t);                                          \
  }
#define SDK_GEOMETRY(n)                                                        \
  SDK_UNARY(int, n, abs, abs)                                                  \
  SDK_UNARY(float, n, fabs, fabsf)                                             \
  SDK_UNARY(float, n, floorf, floorf)                                          \
  SDK_BINARY(float, n, fmodf)                                                  \
  SDK_INTERPOLATION(float##n)                                                  \
  SDK_BOTH float##n lerp(float##n a, float##n b, float t) {                    \
    return a + t * (b - a);                                                    \
  }                                                                            \
  SDK_BOTH float length(float##n a) { return sqrtf(dot(a, a)); }               \
  SDK_BOTH float##n normalize(float##n a) { return a / length(a); }
SDK_INTERPOLATION(float)
SDK_GEOMETRY(2)
SDK_GEOMETRY(3)
SDK_GEOMETRY(4)

// C++20 has this one.
#if __cplusplus < 202002L
SDK_BOTH float lerp(float a, float b, float t) { return a + t * (b - a); }
#endif
SDK_BOTH float3 reflect(float3 ray, float3 normal) {
  return ray - 2.0f * dot(normal, ray) * normal;
}
SDK_BOTH float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#undef SDK_BOTH
#undef SDK_EACH2
#undef SDK_EACH3
#undef SDK_EACH4
#undef SDK_MAP
#undef SDK_SAME
#undef SDK_PREFIX
#undef SDK_INFIX
#undef SDK_CALL
#undef SDK_OPERATOR
#undef SDK_UNARY
#undef SDK_BINARY
#undef SDK_CONVERSION
#undef SDK_VECTOR
#undef SDK_FAMILY
#undef SDK_INTERPOLATION
#undef SDK_GEOMETRY
