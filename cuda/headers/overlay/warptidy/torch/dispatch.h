// PyTorch's element types, and the macros that instantiate a kernel for each.
#pragma once

#define __WARPTIDY_TORCH_TYPES(each)                                           \
  each(uint8_t, Byte) each(int8_t, Char) each(int16_t, Short) each(int, Int)   \
      each(int64_t, Long) each(::c10::Half, Half) each(float, Float)           \
          each(double, Double) each(bool, Bool)                                \
              each(::c10::BFloat16, BFloat16)                                  \
                  each(::c10::Float8_e5m2, Float8_e5m2)                        \
                      each(::c10::Float8_e4m3fn, Float8_e4m3fn)                \
                          each(::c10::Float8_e5m2fnuz, Float8_e5m2fnuz)        \
                              each(::c10::Float8_e4m3fnuz, Float8_e4m3fnuz)    \
                                  each(uint16_t, UInt16)                       \
                                      each(uint32_t, UInt32)                   \
                                          each(uint64_t, UInt64)

namespace c10 {
enum class ScalarType : int8_t {
#define __WARPTIDY_ENUMERATOR(T, name) name,
  __WARPTIDY_TORCH_TYPES(__WARPTIDY_ENUMERATOR)
#undef __WARPTIDY_ENUMERATOR
      ComplexHalf,
  ComplexFloat,
  ComplexDouble,
  QInt8,
  QUInt8,
  QInt32,
  QUInt4x2,
  QUInt2x4,
  Float8_e8m0fnu,
  Float4_e2m1fn_x2,
  Undefined,
  NumOptions
};
const char *toString(ScalarType);
size_t elementSize(ScalarType);

template <class T> struct CppTypeToScalarType;
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType Kind>
using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Kind>::type;
} // namespace impl

#define __WARPTIDY_MAPPING(T, name)                                            \
  constexpr ScalarType k##name = ScalarType::name;                             \
  template <> struct CppTypeToScalarType<T> {                                  \
    static constexpr ScalarType value = k##name;                               \
  };                                                                           \
  template <> struct impl::ScalarTypeToCPPType<k##name> {                      \
    using type = T;                                                            \
  };
__WARPTIDY_TORCH_TYPES(__WARPTIDY_MAPPING)
#undef __WARPTIDY_MAPPING
} // namespace c10

namespace at {
template <class T> struct OpMathType {
  using type =
      std::conditional_t<(std::is_class<T>::value && sizeof(T) <= 2), float, T>;
};
template <class T> using opmath_type = typename OpMathType<T>::type;

template <class T, bool OnGpu> struct AccumulateType {
  using type = std::conditional_t<
      std::is_integral<T>::value && !std::is_same<T, bool>::value, int64_t,
      std::conditional_t<!OnGpu && std::is_same<T, float>::value, double,
                         opmath_type<T>>>;
};
template <class T, bool OnGpu>
using acc_type = typename AccumulateType<T, OnGpu>::type;
} // namespace at

#define AT_PRIVATE_CASE_TYPE_USING_HINT(kind, alias, ...)                      \
  case kind: {                                                                 \
    using alias = ::c10::impl::ScalarTypeToCPPTypeT<kind>;                     \
    return __VA_ARGS__();                                                      \
  }
#define AT_DISPATCH_CASE(kind, ...)                                            \
  AT_PRIVATE_CASE_TYPE_USING_HINT(kind, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_SWITCH(type, name, ...)                                    \
  [&] {                                                                        \
    switch (static_cast<::c10::ScalarType>(type)) {                            \
      __VA_ARGS__                                                              \
    default:                                                                   \
      __builtin_trap();                                                        \
    }                                                                          \
  }()

#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...)                          \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                           \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
// One integer type of each size.
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)                                   \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                        \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                               \
  AT_DISPATCH_SWITCH(                                                          \
      type, name,                                                              \
      AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)       \
          AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))

#define __WARPTIDY_AND0(cases, type, name, ...)                                \
  AT_DISPATCH_SWITCH(type, name, cases(__VA_ARGS__))
#define __WARPTIDY_AND1(cases, a, type, name, ...)                             \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __WARPTIDY_AND2(cases, a, b, type, name, ...)                          \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__)       \
                         AT_DISPATCH_CASE(b, __VA_ARGS__))
#define __WARPTIDY_AND3(cases, a, b, c, type, name, ...)                       \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__)       \
                         AT_DISPATCH_CASE(b, __VA_ARGS__)                      \
                             AT_DISPATCH_CASE(c, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                               \
  __WARPTIDY_AND0(AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...)                                \
  __WARPTIDY_AND0(AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES(...)                                        \
  __WARPTIDY_AND0(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...)                                    \
  __WARPTIDY_AND1(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...)                                   \
  __WARPTIDY_AND2(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...)                                   \
  __WARPTIDY_AND3(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...)                                        \
  __WARPTIDY_AND0(AT_DISPATCH_CASE_INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...)                                    \
  __WARPTIDY_AND1(AT_DISPATCH_CASE_INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...)                                             \
  __WARPTIDY_AND0(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...)                                         \
  __WARPTIDY_AND1(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...)                                        \
  __WARPTIDY_AND2(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...)                                        \
  __WARPTIDY_AND3(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)

// The complex types are left out.
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1                            \
  AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2                            \
  AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX AT_DISPATCH_ALL_TYPES
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND AT_DISPATCH_ALL_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 AT_DISPATCH_ALL_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 AT_DISPATCH_ALL_TYPES_AND3
