// What the names of an absent library are taken to be. These types accept every
// operation, and the analysis knows them by their namespace: it never runs the
// bodies, which only let constant expressions compile.
#pragma once
#if __cplusplus >= 201402L

namespace __warptidy_opaque {

// The guess for an unknown number. The front end gives it its value.
extern __attribute__((device)) const int number;

// The front end adds each member that the code asks for.
struct Members {};

// Any argument, a braced list included. As it takes a conversion, a function
// that argument-dependent lookup finds is the better match.
struct Operand {
  template <class... T> constexpr Operand(T &&...) {}
};

#define __WARPTIDY_OPERANDS_4                                                  \
  ::__warptidy_opaque::Operand = {}, ::__warptidy_opaque::Operand = {},        \
  ::__warptidy_opaque::Operand = {}, ::__warptidy_opaque::Operand = {}
#define __WARPTIDY_OPERANDS_12                                                 \
  __WARPTIDY_OPERANDS_4, __WARPTIDY_OPERANDS_4, __WARPTIDY_OPERANDS_4
#define __WARPTIDY_OPERANDS                                                    \
  __WARPTIDY_OPERANDS_12, __WARPTIDY_OPERANDS_12, __WARPTIDY_OPERANDS_12

struct Opaque;
template <bool> struct Require {};
template <> struct Require<true> {
  using Met = int;
};
template <bool Condition> using If = typename Require<Condition>::Met;
template <class T, bool = __is_class(T), class = int>
constexpr bool isOpaque = false;
template <class T>
constexpr bool isOpaque<T, true, If<(sizeof(T) > 0)>> = __is_base_of(Opaque, T);
template <class T> constexpr bool isAddress = __is_pointer(T) || __is_array(T);

// The result of an operation on anything unknown.
struct Opaque : Members {
  short cell;

  // One conversion to all numbers, so that overloads on them have a best match.
  constexpr operator int() const volatile { return number; }
  template <class T, If<__is_enum(T)> = 0>
  constexpr operator T() const volatile {
    return T();
  }
  template <class T, If<!__is_arithmetic(T) && !__is_enum(T) && !isOpaque<T> &&
                        !__is_same(const T, const Operand)> = 0>
  __attribute__((host, device)) operator T &() const volatile;

  constexpr Opaque operator()(__WARPTIDY_OPERANDS) const volatile { return {}; }
  constexpr Opaque operator[](Operand) const volatile { return {}; }
  template <class T> constexpr Opaque operator[](const T &) const volatile {
    return {};
  }
  constexpr Opaque operator*() const volatile { return {}; }
  constexpr Opaque operator-() const volatile { return {}; }
  constexpr Opaque operator++() const volatile { return {}; }
  constexpr Opaque operator--() const volatile { return {}; }
  constexpr Opaque operator++(int) const volatile { return {}; }
  constexpr Opaque operator--(int) const volatile { return {}; }
  __attribute__((host, device)) const Opaque *operator->() const volatile;
  constexpr Opaque begin() const { return {}; }
  constexpr Opaque end() const { return {}; }

#define __WARPTIDY_ASSIGNMENTS                                                 \
  template <class T> constexpr Opaque operator=(const T &) { return {}; }      \
  template <class T> constexpr Opaque operator=(const T &) const volatile {    \
    return {};                                                                 \
  }
  __WARPTIDY_ASSIGNMENTS
#define __WARPTIDY_UPDATE(op)                                                  \
  template <class T> constexpr Opaque operator op(const T &) const volatile {  \
    return {};                                                                 \
  }
  __WARPTIDY_UPDATE(+=)
  __WARPTIDY_UPDATE(-=)
  __WARPTIDY_UPDATE(*=)
  __WARPTIDY_UPDATE(/=)
  __WARPTIDY_UPDATE(%=)
  __WARPTIDY_UPDATE(&=)
  __WARPTIDY_UPDATE(|=)
  __WARPTIDY_UPDATE(^=)
  __WARPTIDY_UPDATE(<<=)
  __WARPTIDY_UPDATE(>>=)
#undef __WARPTIDY_UPDATE
};

// An unknown type. Each name has its own, which keeps overloads apart.
template <int Name, int Bytes> struct alignas(Bytes) Type : Opaque {
  Type() = default;
  template <class T> constexpr Type(const T &) : Opaque() {}
  constexpr Type(Operand, Operand, __WARPTIDY_OPERANDS) : Opaque() {}
  __WARPTIDY_ASSIGNMENTS
};
#undef __WARPTIDY_ASSIGNMENTS
template <class...> using Template = Type<0, 4>;

constexpr Opaque call(__WARPTIDY_OPERANDS) { return {}; }
// The condition under which the statement behind an unknown macro runs.
constexpr Opaque govern(__WARPTIDY_OPERANDS) { return {}; }

struct Methods {
#define __WARPTIDY_METHOD(...)                                                 \
  template <__VA_ARGS__> static constexpr Opaque method(__WARPTIDY_OPERANDS) { \
    return {};                                                                 \
  }
  __WARPTIDY_METHOD(class...)
  __WARPTIDY_METHOD(long long, long long...)
  __WARPTIDY_METHOD(class, long long, long long...)
  __WARPTIDY_METHOD(class, long long, class, class...)
  __WARPTIDY_METHOD(long long, class, class...)
#undef __WARPTIDY_METHOD
};

// A member or an element may be of any type, and so may its address.
template <class T, If<__is_same(T, Opaque)> = 0>
constexpr Opaque operator&(const T &) {
  return {};
}

// `pointer + unknown` is left to the language, and stays in its array.
#define __WARPTIDY_BINARY(name)                                                \
  template <class A, class B,                                                  \
            If<isOpaque<A> || (isOpaque<B> && !isAddress<A>)> = 0>             \
  constexpr Opaque name(const A &, const B &) {                                \
    return {};                                                                 \
  }
__WARPTIDY_BINARY(operator+)
__WARPTIDY_BINARY(operator-)
__WARPTIDY_BINARY(operator*)
__WARPTIDY_BINARY(operator/)
__WARPTIDY_BINARY(operator%)
__WARPTIDY_BINARY(operator&)
__WARPTIDY_BINARY(operator|)
__WARPTIDY_BINARY(operator^)
__WARPTIDY_BINARY(operator<<)
__WARPTIDY_BINARY(operator>>)
__WARPTIDY_BINARY(operator==)
__WARPTIDY_BINARY(operator!=)
__WARPTIDY_BINARY(operator<)
__WARPTIDY_BINARY(operator>)
__WARPTIDY_BINARY(operator<=)
__WARPTIDY_BINARY(operator>=)
// A stream stays one, so that `std::endl` can follow.
template <class Stream, class B, If<isOpaque<B> && !isOpaque<Stream>> = 0,
          class = typename Stream::char_type>
Stream &operator<<(Stream &, const B &);

// Among the overloads of these functions, none would be the best.
__WARPTIDY_BINARY(min)
__WARPTIDY_BINARY(max)
__WARPTIDY_BINARY(fmin)
__WARPTIDY_BINARY(fmax)
__WARPTIDY_BINARY(pow)
__WARPTIDY_BINARY(atan2)
#undef __WARPTIDY_BINARY
#define __WARPTIDY_UNARY(name)                                                 \
  template <class T, If<isOpaque<T>> = 0> constexpr Opaque name(const T &) {   \
    return {};                                                                 \
  }
__WARPTIDY_UNARY(abs)
__WARPTIDY_UNARY(fabs)
__WARPTIDY_UNARY(sqrt)
__WARPTIDY_UNARY(rsqrt)
__WARPTIDY_UNARY(exp)
__WARPTIDY_UNARY(log)
__WARPTIDY_UNARY(sin)
__WARPTIDY_UNARY(cos)
__WARPTIDY_UNARY(tanh)
__WARPTIDY_UNARY(floor)
__WARPTIDY_UNARY(ceil)
__WARPTIDY_UNARY(round)
__WARPTIDY_UNARY(isnan)
__WARPTIDY_UNARY(isinf)
__WARPTIDY_UNARY(isfinite)
#undef __WARPTIDY_UNARY

// These are not opaque: the analysis knows intrinsics by their names.
inline namespace intrinsics {
#define __WARPTIDY_SHUFFLE(name)                                               \
  template <class T, If<isOpaque<T>> = 0>                                      \
  __attribute__((device)) T name(unsigned, T, int, int = 32);
__WARPTIDY_SHUFFLE(__shfl_sync)
__WARPTIDY_SHUFFLE(__shfl_up_sync)
__WARPTIDY_SHUFFLE(__shfl_down_sync)
__WARPTIDY_SHUFFLE(__shfl_xor_sync)
#undef __WARPTIDY_SHUFFLE
#define __WARPTIDY_ATOMIC(name)                                                \
  template <class T, class... Values, If<isOpaque<T>> = 0>                     \
  __attribute__((device)) T name(T *, Values...);
__WARPTIDY_ATOMIC(atomicAdd)
__WARPTIDY_ATOMIC(atomicSub)
__WARPTIDY_ATOMIC(atomicMin)
__WARPTIDY_ATOMIC(atomicMax)
__WARPTIDY_ATOMIC(atomicExch)
__WARPTIDY_ATOMIC(atomicCAS)
__WARPTIDY_ATOMIC(atomicOr)
__WARPTIDY_ATOMIC(atomicAnd)
#undef __WARPTIDY_ATOMIC
template <class T, If<isOpaque<T>> = 0>
__attribute__((device)) T __ldg(const T *);
template <class T, class B, If<isOpaque<B>> = 0>
constexpr T *operator-(T *pointer, const B &count) {
  return pointer - int(count);
}
} // namespace intrinsics

} // namespace __warptidy_opaque
#endif
