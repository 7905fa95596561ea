// cudaCreateChannelDesc<T>(): the texture format of a scalar or vector type.
// A type that no texture can hold gets the format "none".
#pragma once
#include <cuda_runtime_api.h>

template <class __T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return {0, 0, 0, 0, cudaChannelFormatKindNone};
}

#define __WARPTIDY_CHANNELS(__T, __count, __Kind)                              \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<__T>() {      \
    const int __bits = 8 * sizeof(__T) / __count;                              \
    return {__bits, __count > 1 ? __bits : 0, __count > 2 ? __bits : 0,        \
            __count > 3 ? __bits : 0, cudaChannelFormatKind##__Kind};          \
  }
#define __WARPTIDY_FORMATS(__T, __Vector, __Kind)                              \
  __WARPTIDY_CHANNELS(__T, 1, __Kind)                                          \
  __WARPTIDY_CHANNELS(__Vector##1, 1, __Kind)                                  \
  __WARPTIDY_CHANNELS(__Vector##2, 2, __Kind)                                  \
  __WARPTIDY_CHANNELS(__Vector##4, 4, __Kind)
#ifdef __CHAR_UNSIGNED__
__WARPTIDY_CHANNELS(char, 1, Unsigned)
#else
__WARPTIDY_CHANNELS(char, 1, Signed)
#endif
__WARPTIDY_FORMATS(signed char, char, Signed)
__WARPTIDY_FORMATS(unsigned char, uchar, Unsigned)
__WARPTIDY_FORMATS(short, short, Signed)
__WARPTIDY_FORMATS(unsigned short, ushort, Unsigned)
__WARPTIDY_FORMATS(int, int, Signed)
__WARPTIDY_FORMATS(unsigned int, uint, Unsigned)
__WARPTIDY_FORMATS(float, float, Float)
#undef __WARPTIDY_FORMATS
#undef __WARPTIDY_CHANNELS

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return {16, 16, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}
