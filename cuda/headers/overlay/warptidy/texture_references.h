// Texture and surface references, which CUDA 12 removed. In device code a
// reference is a 64-bit handle, so each access forwards to the object form.
#pragma once
#include <warptidy/texture_shapes.h>

struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned int maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization;
};

struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
};

// A variable of one of these types lives on the device too, where it may not
// have a constructor that does anything.
template <class __T, int __type = cudaTextureType1D,
          cudaTextureReadMode __mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
#ifndef __CUDA_ARCH__
  texture(int __normalized = 0,
          cudaTextureFilterMode __filter = cudaFilterModePoint,
          cudaTextureAddressMode __address = cudaAddressModeClamp)
      : textureReference{__normalized,
                         __filter,
                         {__address, __address, __address},
                         cudaCreateChannelDesc<__T>()} {}
#elif __cplusplus >= 201103L
  texture() = default;
  constexpr texture(int, cudaTextureFilterMode = cudaFilterModePoint,
                    cudaTextureAddressMode = cudaAddressModeClamp)
      : textureReference() {}
#endif
};

template <class __T, int __type = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
};

extern "C" {
cudaError_t cudaBindTexture(size_t *, const textureReference *, const void *,
                            const cudaChannelFormatDesc *, size_t = UINT_MAX);
cudaError_t cudaBindTexture2D(size_t *, const textureReference *, const void *,
                              const cudaChannelFormatDesc *, size_t, size_t,
                              size_t);
cudaError_t cudaBindTextureToArray(const textureReference *, cudaArray_const_t,
                                   const cudaChannelFormatDesc *);
cudaError_t cudaUnbindTexture(const textureReference *);
cudaError_t cudaGetTextureAlignmentOffset(size_t *, const textureReference *);
cudaError_t cudaGetTextureReference(const textureReference **, const void *);
cudaError_t cudaBindSurfaceToArray(const surfaceReference *, cudaArray_const_t,
                                   const cudaChannelFormatDesc *);
cudaError_t cudaGetSurfaceReference(const surfaceReference **, const void *);
}

inline cudaError_t cudaBindTexture(size_t *__offset,
                                   const textureReference &__texture,
                                   const void *__data,
                                   const cudaChannelFormatDesc &__format,
                                   size_t __bytes = UINT_MAX) {
  return cudaBindTexture(__offset, &__texture, __data, &__format, __bytes);
}
inline cudaError_t cudaBindTexture(size_t *__offset,
                                   const textureReference &__texture,
                                   const void *__data,
                                   size_t __bytes = UINT_MAX) {
  return cudaBindTexture(__offset, &__texture, __data, &__texture.channelDesc,
                         __bytes);
}
inline cudaError_t
cudaBindTexture2D(size_t *__offset, const textureReference &__texture,
                  const void *__data, const cudaChannelFormatDesc &__format,
                  size_t __width, size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__texture, __data, &__format, __width,
                           __height, __pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *__offset,
                                     const textureReference &__texture,
                                     const void *__data, size_t __width,
                                     size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__texture, __data, &__texture.channelDesc,
                           __width, __height, __pitch);
}
inline cudaError_t
cudaBindTextureToArray(const textureReference &__texture,
                       cudaArray_const_t __array,
                       const cudaChannelFormatDesc &__format) {
  return cudaBindTextureToArray(&__texture, __array, &__format);
}
inline cudaError_t cudaBindTextureToArray(const textureReference &__texture,
                                          cudaArray_const_t __array) {
  cudaChannelFormatDesc __format;
  const cudaError_t __status = cudaGetChannelDesc(&__format, __array);
  return __status ? __status
                  : cudaBindTextureToArray(&__texture, __array, &__format);
}
inline cudaError_t cudaUnbindTexture(const textureReference &__texture) {
  return cudaUnbindTexture(&__texture);
}
inline cudaError_t
cudaGetTextureAlignmentOffset(size_t *__offset,
                              const textureReference &__texture) {
  return cudaGetTextureAlignmentOffset(__offset, &__texture);
}
inline cudaError_t
cudaBindSurfaceToArray(const surfaceReference &__surface,
                       cudaArray_const_t __array,
                       const cudaChannelFormatDesc &__format) {
  return cudaBindSurfaceToArray(&__surface, __array, &__format);
}
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &__surface,
                                          cudaArray_const_t __array) {
  cudaChannelFormatDesc __format;
  const cudaError_t __status = cudaGetChannelDesc(&__format, __array);
  return __status ? __status
                  : cudaBindSurfaceToArray(&__surface, __array, &__format);
}

namespace __warptidy {
// What a fetch returns: the element, or as many floats when it is normalised.
template <class __T> struct __floats {
  typedef float __type;
};
#define __WARPTIDY_FLOATS(__Vector)                                            \
  template <> struct __floats<__Vector##1> : __identity<float1> {};            \
  template <> struct __floats<__Vector##2> : __identity<float2> {};            \
  template <> struct __floats<__Vector##4> : __identity<float4> {};
__WARPTIDY_FLOATS(char)
__WARPTIDY_FLOATS(uchar)
__WARPTIDY_FLOATS(short)
__WARPTIDY_FLOATS(ushort)
#undef __WARPTIDY_FLOATS
template <class __T, cudaTextureReadMode> struct __texel : __identity<__T> {};
template <class __T>
struct __texel<__T, cudaReadModeNormalizedFloat> : __floats<__T> {};

template <class __Reference>
__device__ inline unsigned long long __handle(const __Reference &__reference) {
  return *reinterpret_cast<const unsigned long long *>(&__reference);
}
} // namespace __warptidy

#define __WARPTIDY_FETCH(__name, __operation, __shape, __parameters,           \
                         __arguments)                                          \
  template <class __T, cudaTextureReadMode __mode>                             \
  static __device__ typename __warptidy::__texel<__T, __mode>::__type __name(  \
      texture<__T, __shape, __mode> __texture,                                 \
      __WARPTIDY_UNPACK __parameters) {                                        \
    return __name<typename __warptidy::__texel<__T, __mode>::__type>(          \
        __warptidy::__handle(__texture), __WARPTIDY_UNPACK __arguments);       \
  }
__WARPTIDY_TEXTURE_FETCHES(__WARPTIDY_FETCH)
#undef __WARPTIDY_FETCH

#define __WARPTIDY_ACCESS(__shape, __parameters, __arguments)                  \
  template <class __T>                                                         \
  static __device__ void surf##__shape##read(                                  \
      __T *__out, surface<void, cudaSurfaceType##__shape> __surface,           \
      __WARPTIDY_UNPACK __parameters,                                          \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                 \
    surf##__shape##read(__out, __warptidy::__handle(__surface),                \
                        __WARPTIDY_UNPACK __arguments, __mode);                \
  }                                                                            \
  template <class __T>                                                         \
  static __device__ __T surf##__shape##read(                                   \
      surface<void, cudaSurfaceType##__shape> __surface,                       \
      __WARPTIDY_UNPACK __parameters,                                          \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                 \
    return surf##__shape##read<__T>(__warptidy::__handle(__surface),           \
                                    __WARPTIDY_UNPACK __arguments, __mode);    \
  }                                                                            \
  template <class __T>                                                         \
  static __device__ void surf##__shape##write(                                 \
      __T __value, surface<void, cudaSurfaceType##__shape> __surface,          \
      __WARPTIDY_UNPACK __parameters,                                          \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                 \
    surf##__shape##write(__value, __warptidy::__handle(__surface),             \
                         __WARPTIDY_UNPACK __arguments, __mode);               \
  }
__WARPTIDY_SURFACE_ACCESSES(__WARPTIDY_ACCESS)
#undef __WARPTIDY_ACCESS
