// The function objects that CUDA 13 removed from CUB and Thrust. They arrive by
// a using-directive, so a project's older copy of either library still wins.
#pragma once

namespace __warptidy {
namespace __cub {
#define __WARPTIDY_FUNCTOR(__Name, __result)                                   \
  struct __Name {                                                              \
    template <class __T, class __U>                                            \
    __host__ __device__ auto operator()(__T __a, __U __b) const {              \
      return __result;                                                         \
    }                                                                          \
  };
__WARPTIDY_FUNCTOR(Sum, __a + __b)
__WARPTIDY_FUNCTOR(Min, __b < __a ? __b : __a)
__WARPTIDY_FUNCTOR(Max, __b > __a ? __b : __a)
__WARPTIDY_FUNCTOR(Equality, __a == __b)
__WARPTIDY_FUNCTOR(Inequality, __a != __b)
#undef __WARPTIDY_FUNCTOR
} // namespace __cub

namespace __thrust {
template <class __Argument, class __Result> struct unary_function {
  typedef __Argument argument_type;
  typedef __Result result_type;
};
template <class __First, class __Second, class __Result>
struct binary_function {
  typedef __First first_argument_type;
  typedef __Second second_argument_type;
  typedef __Result result_type;
};
template <class __T> struct identity : unary_function<__T, __T> {
  __host__ __device__ const __T &operator()(const __T &__x) const {
    return __x;
  }
};
} // namespace __thrust
} // namespace __warptidy

namespace cub {
using namespace ::__warptidy::__cub;
}
namespace thrust {
using namespace ::__warptidy::__thrust;
}
