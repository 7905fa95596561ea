// Every kind of texture fetch and surface access, with its coordinates. Texture
// objects and texture references both define their functions from these lists.
#pragma once

#define __WARPTIDY_UNPACK(...) __VA_ARGS__

// Function, Clang's name for the operation, texture type, parameters,
// arguments.
// clang-format off
#define __WARPTIDY_TEXTURE_FETCHES(__Define) \
  __Define(tex1Dfetch, "__itex1Dfetch", cudaTextureType1D, (int __x), (__x)) \
  __Define(tex1D, "__itex1D", cudaTextureType1D, (float __x), (__x)) \
  __Define(tex2D, "__itex2D", cudaTextureType2D, (float __x, float __y), (__x, __y)) \
  __Define(tex3D, "__itex3D", cudaTextureType3D, (float __x, float __y, float __z), (__x, __y, __z)) \
  __Define(texCubemap, "__itexCubemap", cudaTextureTypeCubemap, (float __x, float __y, float __z), (__x, __y, __z)) \
  __Define(tex1DLayered, "__itex1DLayered", cudaTextureType1DLayered, (float __x, int __layer), (__x, __layer)) \
  __Define(tex2DLayered, "__itex2DLayered", cudaTextureType2DLayered, (float __x, float __y, int __layer), (__x, __y, __layer)) \
  __Define(texCubemapLayered, "__itexCubemapLayered", cudaTextureTypeCubemapLayered, (float __x, float __y, float __z, int __layer), (__x, __y, __z, __layer)) \
  __Define(tex1DLod, "__itex1DLod", cudaTextureType1D, (float __x, float __level), (__x, __level)) \
  __Define(tex2DLod, "__itex2DLod", cudaTextureType2D, (float __x, float __y, float __level), (__x, __y, __level)) \
  __Define(tex1DLayeredLod, "__itex1DLayeredLod", cudaTextureType1DLayered, (float __x, int __layer, float __level), (__x, __layer, __level)) \
  __Define(tex2DLayeredLod, "__itex2DLayeredLod", cudaTextureType2DLayered, (float __x, float __y, int __layer, float __level), (__x, __y, __layer, __level)) \
  __Define(texCubemapLod, "__itexCubemapLod", cudaTextureTypeCubemap, (float __x, float __y, float __z, float __level), (__x, __y, __z, __level)) \
  __Define(tex3DLod, "__itex3DLod", cudaTextureType3D, (float __x, float __y, float __z, float __level), (__x, __y, __z, __level))

// Shape, parameters, arguments.
#define __WARPTIDY_SURFACE_ACCESSES(__Define) \
  __Define(1D, (int __x), (__x)) \
  __Define(2D, (int __x, int __y), (__x, __y)) \
  __Define(3D, (int __x, int __y, int __z), (__x, __y, __z)) \
  __Define(1DLayered, (int __x, int __layer), (__x, __layer)) \
  __Define(2DLayered, (int __x, int __y, int __layer), (__x, __y, __layer)) \
  __Define(Cubemap, (int __x, int __y, int __face), (__x, __y, __face))
// clang-format on
