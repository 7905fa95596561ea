// Reads of texture objects, and reads and writes of surface objects. They
// become the same PTX as with a toolkit, through Clang's texture header.
#pragma once
#include <warptidy/texture_shapes.h>

#define __WARPTIDY_FETCH(__name, __operation, __type, __parameters,            \
                         __arguments)                                          \
  template <class __T>                                                         \
  static __device__ void __name(__T *__out, cudaTextureObject_t __texture,     \
                                __WARPTIDY_UNPACK __parameters) {              \
    __nv_tex_surf_handler(__operation, __out, __texture,                       \
                          __WARPTIDY_UNPACK __arguments);                      \
  }                                                                            \
  template <class __T>                                                         \
  static __device__ __T __name(cudaTextureObject_t __texture,                  \
                               __WARPTIDY_UNPACK __parameters) {               \
    __T __texel;                                                               \
    __name(&__texel, __texture, __WARPTIDY_UNPACK __arguments);                \
    return __texel;                                                            \
  }
__WARPTIDY_TEXTURE_FETCHES(__WARPTIDY_FETCH)
#undef __WARPTIDY_FETCH

template <class __T>
static __device__ __T tex2Dgather(cudaTextureObject_t __texture, float __x,
                                  float __y, int __channel = 0) {
  __T __texels;
  __nv_tex_surf_handler("__itex2Dgather", &__texels, __texture, __x, __y,
                        __channel);
  return __texels;
}

#define __WARPTIDY_ACCESS(__shape, __parameters, __arguments)                  \
  template <class __T>                                                         \
  static __device__ void surf##__shape##read(                                  \
      __T *__out, cudaSurfaceObject_t __surface,                               \
      __WARPTIDY_UNPACK __parameters,                                          \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                 \
    __nv_tex_surf_handler("__isurf" #__shape "read", __out, __surface,         \
                          __WARPTIDY_UNPACK __arguments, __mode);              \
  }                                                                            \
  template <class __T>                                                         \
  static __device__ __T surf##__shape##read(                                   \
      cudaSurfaceObject_t __surface, __WARPTIDY_UNPACK __parameters,           \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                 \
    __T __value;                                                               \
    surf##__shape##read(&__value, __surface, __WARPTIDY_UNPACK __arguments,    \
                        __mode);                                               \
    return __value;                                                            \
  }                                                                            \
  template <class __T>                                                         \
  static __device__ void surf##__shape##write(                                 \
      __T __value, cudaSurfaceObject_t __surface,                              \
      __WARPTIDY_UNPACK __parameters,                                          \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                 \
    __nv_tex_surf_handler("__isurf" #__shape "write_v2", &__value, __surface,  \
                          __WARPTIDY_UNPACK __arguments, __mode);              \
  }
__WARPTIDY_SURFACE_ACCESSES(__WARPTIDY_ACCESS)
#undef __WARPTIDY_ACCESS
