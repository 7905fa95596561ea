// The overloads of min and max that CUDA puts in the global namespace, as
// macros because the host and the device each need a set.
#pragma once

#define __WARPTIDY_MIN_MAX(__qualifiers, __Result, __A, __B)                   \
  __qualifiers __Result min(__A __a, __B __b) {                                \
    return (__Result)__a < (__Result)__b ? __a : __b;                          \
  }                                                                            \
  __qualifiers __Result max(__A __a, __B __b) {                                \
    return (__Result)__a > (__Result)__b ? __a : __b;                          \
  }
#define __WARPTIDY_UNSIGNED_MIN_MAX(__qualifiers, __T)                         \
  __WARPTIDY_MIN_MAX(__qualifiers, unsigned __T, unsigned __T, unsigned __T)   \
  __WARPTIDY_MIN_MAX(__qualifiers, unsigned __T, unsigned __T, __T)            \
  __WARPTIDY_MIN_MAX(__qualifiers, unsigned __T, __T, unsigned __T)
#define __WARPTIDY_REAL_MIN_MAX(__qualifiers, __Result, __A, __B, __suffix)    \
  __qualifiers __Result min(__A __a, __B __b) {                                \
    return __builtin_fmin##__suffix(__a, __b);                                 \
  }                                                                            \
  __qualifiers __Result max(__A __a, __B __b) {                                \
    return __builtin_fmax##__suffix(__a, __b);                                 \
  }

#define __WARPTIDY_MIN_MAX_EXCEPT_INT(__qualifiers)                            \
  __WARPTIDY_MIN_MAX(__qualifiers, long, long, long)                           \
  __WARPTIDY_MIN_MAX(__qualifiers, long long, long long, long long)            \
  __WARPTIDY_UNSIGNED_MIN_MAX(__qualifiers, int)                               \
  __WARPTIDY_UNSIGNED_MIN_MAX(__qualifiers, long)                              \
  __WARPTIDY_UNSIGNED_MIN_MAX(__qualifiers, long long)                         \
  __WARPTIDY_REAL_MIN_MAX(__qualifiers, float, float, float, f)                \
  __WARPTIDY_REAL_MIN_MAX(__qualifiers, double, double, double, )              \
  __WARPTIDY_REAL_MIN_MAX(__qualifiers, double, float, double, )               \
  __WARPTIDY_REAL_MIN_MAX(__qualifiers, double, double, float, )
