// The classes that a repaired program gets for the host's side of its textures
// and surfaces. They need nothing but the CUDA runtime.

#ifndef WARPTIDY_REWRITERS_TEXTUREBINDINGS_H
#define WARPTIDY_REWRITERS_TEXTUREBINDINGS_H

#include "llvm/ADT/StringRef.h"

namespace warptidy {

constexpr llvm::StringLiteral TextureBindingText = R"(#ifdef __CUDACC__
// The settings of a texture. It keeps the object that kernels read in `symbol`.
template <class Texel> class TextureBinding {
public:
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;

  explicit TextureBinding(const cudaTextureObject_t *symbol, cudaTextureReadMode readMode = cudaReadModeElementType)
      : normalized(0), filterMode(cudaFilterModePoint), channelDesc(cudaCreateChannelDesc<Texel>()), symbol(symbol),
        object(0), resource(), sampling() {
    addressMode[0] = addressMode[1] = addressMode[2] = cudaAddressModeClamp;
    sampling.readMode = readMode;
  }
  cudaError_t bind(size_t *offset, const void *data, size_t bytes = ~0u) { return bind(offset, data, channelDesc, bytes); }
  cudaError_t bind(size_t *offset, const void *data, const cudaChannelFormatDesc &format, size_t bytes = ~0u) {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = aligned(data, offset);
    resource.res.linear.desc = format;
    // With no size, it takes as many texels as every GPU allows.
    resource.res.linear.sizeInBytes = bytes == ~0u ? sizeof(Texel) << 27 : bytes + (offset ? *offset : 0);
    return create();
  }
  cudaError_t bind2D(size_t *offset, const void *data, size_t width, size_t height, size_t pitch) {
    return bind2D(offset, data, channelDesc, width, height, pitch);
  }
  cudaError_t bind2D(size_t *offset, const void *data, const cudaChannelFormatDesc &format, size_t width, size_t height,
                     size_t pitch) {
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = aligned(data, offset);
    resource.res.pitch2D.desc = format;
    resource.res.pitch2D.width = width + (offset ? *offset / sizeof(Texel) : 0);
    resource.res.pitch2D.height = height;
    resource.res.pitch2D.pitchInBytes = pitch;
    return create();
  }
  cudaError_t bindToArray(cudaArray_const_t array, const cudaChannelFormatDesc & = cudaChannelFormatDesc()) {
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = const_cast<cudaArray_t>(array);
    return create();
  }
  cudaError_t unbind() {
    if (!object) return cudaSuccess;
    // Kernels may still be reading it.
    cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess) status = cudaDestroyTextureObject(object);
    object = 0;
    return status;
  }
  // Applies settings that have changed since the binding. A failure is left as the last error.
  void refresh() {
    if (object && adoptSettings()) (void)create();
  }

private:
  static void *aligned(const void *data, size_t *offset) {
    if (offset) *offset = (size_t)data % 512;
    return (char *)data - (offset ? *offset : 0);
  }
  bool adoptSettings() {
    // Linear memory has neither filtering nor normalised coordinates.
    const bool isLinear = resource.resType == cudaResourceTypeLinear;
    const cudaTextureDesc old = sampling;
    sampling.normalizedCoords = normalized && !isLinear;
    sampling.filterMode = isLinear ? cudaFilterModePoint : filterMode;
    bool changed = old.normalizedCoords != sampling.normalizedCoords || old.filterMode != sampling.filterMode;
    for (int axis = 0; axis < 3; ++axis) {
      sampling.addressMode[axis] = addressMode[axis];
      changed |= old.addressMode[axis] != addressMode[axis];
    }
    return changed;
  }
  cudaError_t create() {
    adoptSettings();
    cudaError_t status = unbind();
    if (status == cudaSuccess) status = cudaCreateTextureObject(&object, &resource, &sampling, 0);
    return status == cudaSuccess ? cudaMemcpyToSymbol(*symbol, &object, sizeof object) : status;
  }

  const cudaTextureObject_t *symbol;
  cudaTextureObject_t object;
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
};
#endif
)";

constexpr llvm::StringLiteral SurfaceBindingText = R"(#ifdef __CUDACC__
// Keeps the surface object that kernels use in `symbol`.
class SurfaceBinding {
public:
  explicit SurfaceBinding(const cudaSurfaceObject_t *symbol) : symbol(symbol), object(0) {}
  cudaError_t bindToArray(cudaArray_const_t array, const cudaChannelFormatDesc & = cudaChannelFormatDesc()) {
    cudaResourceDesc resource = cudaResourceDesc();
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = const_cast<cudaArray_t>(array);
    // Kernels may still be using the old object.
    cudaError_t status = object ? cudaDeviceSynchronize() : cudaSuccess;
    if (status == cudaSuccess && object) status = cudaDestroySurfaceObject(object);
    object = 0;
    if (status == cudaSuccess) status = cudaCreateSurfaceObject(&object, &resource);
    return status == cudaSuccess ? cudaMemcpyToSymbol(*symbol, &object, sizeof object) : status;
  }

private:
  const cudaSurfaceObject_t *symbol;
  cudaSurfaceObject_t object;
};
#endif
)";

} // namespace warptidy

#endif
