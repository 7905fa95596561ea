// The atomic functions, in their device, block and system scopes.
// Each is one relaxed atomic operation, as on the hardware.
#pragma once

#define __WARPTIDY_SCOPES(__Define, __name, ...)                               \
  __Define(__name, __VA_ARGS__) __Define(__name##_block, __VA_ARGS__)          \
      __Define(__name##_system, __VA_ARGS__)
#define __WARPTIDY_UPDATE(__name, __T, __builtin)                              \
  static __device__ __forceinline__ __T __name(__T *__address, __T __value) {  \
    return __builtin(__address, __value, __ATOMIC_RELAXED);                    \
  }
#define __WARPTIDY_EXCHANGE(__name, __T)                                       \
  static __device__ __forceinline__ __T __name(__T *__address, __T __value) {  \
    __T __old;                                                                 \
    __atomic_exchange(__address, &__value, &__old, __ATOMIC_RELAXED);          \
    return __old;                                                              \
  }
#define __WARPTIDY_COMPARE(__name, __T)                                        \
  static __device__ __forceinline__ __T __name(__T *__address, __T __expected, \
                                               __T __value) {                  \
    __atomic_compare_exchange_n(__address, &__expected, __value, false,        \
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);           \
    return __expected;                                                         \
  }
#define __WARPTIDY_WRAP(__name, __builtin)                                     \
  static __device__ __forceinline__ unsigned __name(unsigned *__address,       \
                                                    unsigned __limit) {        \
    return __builtin(__address, __limit);                                      \
  }
#define __WARPTIDY_ORDER_AND_BITS(__T)                                         \
  __WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicMin, __T, __atomic_fetch_min)     \
  __WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicMax, __T, __atomic_fetch_max)     \
  __WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicAnd, __T, __atomic_fetch_and)     \
  __WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicOr, __T, __atomic_fetch_or)       \
  __WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicXor, __T, __atomic_fetch_xor)
#define __WARPTIDY_INTEGER(__T)                                                \
  __WARPTIDY_ORDER_AND_BITS(__T)                                               \
  __WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicAdd, __T, __atomic_fetch_add)     \
  __WARPTIDY_SCOPES(__WARPTIDY_EXCHANGE, atomicExch, __T)                      \
  __WARPTIDY_SCOPES(__WARPTIDY_COMPARE, atomicCAS, __T)

__WARPTIDY_INTEGER(int)
__WARPTIDY_INTEGER(unsigned)
__WARPTIDY_INTEGER(unsigned long long)
__WARPTIDY_ORDER_AND_BITS(long long)
__WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicSub, int, __atomic_fetch_sub)
__WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicSub, unsigned, __atomic_fetch_sub)
__WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicAdd, float, __atomic_fetch_add)
__WARPTIDY_SCOPES(__WARPTIDY_UPDATE, atomicAdd, double, __atomic_fetch_add)
__WARPTIDY_SCOPES(__WARPTIDY_EXCHANGE, atomicExch, float)
__WARPTIDY_SCOPES(__WARPTIDY_WRAP, atomicInc, __nvvm_atom_inc_gen_ui)
__WARPTIDY_SCOPES(__WARPTIDY_WRAP, atomicDec, __nvvm_atom_dec_gen_ui)
__WARPTIDY_COMPARE(atomicCAS, unsigned short)

#undef __WARPTIDY_INTEGER
#undef __WARPTIDY_ORDER_AND_BITS
#undef __WARPTIDY_WRAP
#undef __WARPTIDY_COMPARE
#undef __WARPTIDY_EXCHANGE
#undef __WARPTIDY_UPDATE
#undef __WARPTIDY_SCOPES
