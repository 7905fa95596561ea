// Texture and surface objects, and the references that came before them.

#include "emulator/api/Arrays.h"
#include <algorithm>
#include <cstring>

namespace warptidy::emulator {
namespace {

constexpr size_t TextureAlignment = 512;

/// How a textureReference begins.
struct ReferenceSettings {
  int Normalized;
  cudaTextureFilterMode Filter;
  cudaTextureAddressMode Address[3];
};

struct Reference {
  Image Bound;
  bool IsTexture;
  size_t Offset;
};

std::map<const void *, Reference> &references() {
  static auto &All = *new std::map<const void *, Reference>;
  return All;
}

std::map<uintptr_t, std::unique_ptr<Image>> &objects() {
  static auto &Live = *new std::map<uintptr_t, std::unique_ptr<Image>>;
  return Live;
}

cudaError_t pitched(Texels &Out, const void *Data,
                    const cudaChannelFormatDesc *Format, size_t Width,
                    size_t Height, size_t Pitch) {
  if (!isFormat(Format))
    return cudaErrorInvalidChannelDescriptor;
  const Allocation *Holder = memory().find(Data);
  if (!Width || !Height || Width * bytesOf(*Format) > Pitch || !Holder ||
      !Holder->holds(Data, (Height - 1) * Pitch + Width * bytesOf(*Format)))
    return cudaErrorInvalidValue;
  Out = {static_cast<char *>(const_cast<void *>(Data)),
         *Format,
         {Width, Height, 1},
         Pitch};
  return cudaSuccess;
}

cudaError_t linear(Texels &Out, const void *Data,
                   const cudaChannelFormatDesc *Format, size_t Bytes) {
  // Old code leaves the size out, and means the rest of the allocation.
  if (const Allocation *Holder = memory().find(Data))
    Bytes = std::min<size_t>(Bytes, Holder->Begin + Holder->Size -
                                        static_cast<const char *>(Data));
  return pitched(Out, Data, Format,
                 isFormat(Format) ? Bytes / bytesOf(*Format) : 0, 1, Bytes);
}

cudaError_t ofArray(Texels &Out, cudaArray_const_t Array) {
  return isArray(Array) ? give(&Out, Array->Contents)
                        : cudaErrorInvalidResourceHandle;
}

cudaError_t resolve(Texels &Out, const cudaResourceDesc &Resource) {
  const auto &Linear = Resource.res.linear;
  const auto &Plane = Resource.res.pitch2D;
  switch (Resource.resType) {
  case cudaResourceTypeArray:
    return ofArray(Out, Resource.res.array.array);
  case cudaResourceTypeLinear:
    return linear(Out, Linear.devPtr, &Linear.desc, Linear.sizeInBytes);
  case cudaResourceTypePitch2D:
    return pitched(Out, Plane.devPtr, &Plane.desc, Plane.width, Plane.height,
                   Plane.pitchInBytes);
  default:
    return cudaErrorInvalidValue;
  }
}

cudaError_t checkSampling(const Image &Texture) {
  const cudaChannelFormatDesc &Format = Texture.Source.Format;
  if (Format.f == cudaChannelFormatKindFloat)
    return cudaSuccess;
  if (Texture.Sampling.readMode == cudaReadModeNormalizedFloat)
    return Format.x == 32 ? cudaErrorInvalidNormSetting : cudaSuccess;
  return Texture.Sampling.filterMode == cudaFilterModeLinear
             ? cudaErrorInvalidFilterSetting
             : cudaSuccess;
}

template <class F> cudaError_t withObject(uintptr_t Handle, F Body) {
  return call([&]() -> cudaError_t {
    const auto Found = objects().find(Handle);
    return Found == objects().end() ? cudaErrorInvalidValue
                                    : Body(*Found->second);
  });
}

template <class F> cudaError_t withReference(const void *Host, F Body) {
  return call([&]() -> cudaError_t {
    const auto Found = references().find(Host);
    return Found == references().end() ? cudaErrorInvalidTexture
                                       : Body(Found->second);
  });
}

/// A texture starts at an aligned address, if the caller asks for the offset.
template <class F>
cudaError_t bind(size_t *Offset, const void *Host, const void *Data,
                 F Resolve) {
  return withReference(Host, [&](Reference &Texture) {
    const Allocation *Holder = Offset ? memory().find(Data) : nullptr;
    const char *First = static_cast<const char *>(Data);
    Texture.Offset = Holder ? (First - Holder->Begin) % TextureAlignment : 0;
    give(Offset, Texture.Offset);
    return Resolve(Texture.Bound.Source, First - Texture.Offset,
                   Texture.Offset);
  });
}

Reference &registerReference(void **Handle, const void *Host,
                             const char *Symbol) {
  Reference &Texture = references()[Host];
  const Image *Bound = &Texture.Bound;
  if (const VariableRecord *Variable = findVariable(Handle, Symbol))
    std::memcpy(Variable->Address, static_cast<const void *>(&Bound),
                sizeof(void *));
  return Texture;
}

} // namespace

void loadTextureReferences() {
  for (auto &[Host, Each] : references()) {
    if (!Each.IsTexture)
      continue;
    const auto &Settings = *static_cast<const ReferenceSettings *>(Host);
    cudaTextureDesc &Sampling = Each.Bound.Sampling;
    Sampling.normalizedCoords = Settings.Normalized;
    Sampling.filterMode = Settings.Filter;
    std::ranges::copy(Settings.Address, Sampling.addressMode);
    if (checkSampling(Each.Bound) == cudaErrorInvalidFilterSetting)
      Sampling.filterMode = cudaFilterModePoint;
  }
}

extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *Out,
                                    const cudaResourceDesc *Resource,
                                    const cudaTextureDesc *Sampling,
                                    const cudaResourceViewDesc *View) {
  if (View || (Sampling && Sampling->sRGB))
    stop("the emulator does not support resource views or sRGB textures");
  return call([&] {
    if (!Out || !Resource || !Sampling)
      return cudaErrorInvalidValue;
    auto Created = std::make_unique<Image>(Texels(), *Sampling, *Resource);
    if (const cudaError_t Status = resolve(Created->Source, *Resource))
      return Status;
    if (const cudaError_t Status = checkSampling(*Created))
      return Status;
    *Out = uintptr_t(Created.get());
    objects()[*Out] = std::move(Created);
    return cudaSuccess;
  });
}
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *Out,
                                    const cudaResourceDesc *Resource) {
  const cudaTextureDesc Plain = {};
  return cudaCreateTextureObject(Out, Resource, &Plain, nullptr);
}
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t Handle) {
  return call([&] {
    return !Handle || objects().erase(Handle) ? cudaSuccess
                                              : cudaErrorInvalidValue;
  });
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t Handle) {
  return cudaDestroyTextureObject(Handle);
}
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *Out,
                                             cudaTextureObject_t Handle) {
  return withObject(
      Handle, [&](const Image &Known) { return give(Out, Known.Resource); });
}
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *Out,
                                            cudaTextureObject_t Handle) {
  return withObject(
      Handle, [&](const Image &Known) { return give(Out, Known.Sampling); });
}

void __cudaRegisterTexture(void **Handle, const void *Host, const void **,
                           const char *Symbol, int, int ReadsNormalized, int) {
  Reference &Texture = registerReference(Handle, Host, Symbol);
  Texture.IsTexture = true;
  Texture.Bound.Sampling.readMode =
      ReadsNormalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
}
void __cudaRegisterSurface(void **Handle, const void *Host, const void **,
                           const char *Symbol, int, int) {
  registerReference(Handle, Host, Symbol);
}

cudaError_t cudaBindTexture(size_t *Offset, const void *Host, const void *Data,
                            const cudaChannelFormatDesc *Format, size_t Bytes) {
  return bind(
      Offset, Host, Data, [&](Texels &Out, const void *Start, size_t Skipped) {
        // The greatest size must not wrap around.
        return linear(Out, Start, Format, std::max(Bytes, Bytes + Skipped));
      });
}
cudaError_t cudaBindTexture2D(size_t *Offset, const void *Host,
                              const void *Data,
                              const cudaChannelFormatDesc *Format, size_t Width,
                              size_t Height, size_t Pitch) {
  return bind(
      Offset, Host, Data, [&](Texels &Out, const void *Start, size_t Skipped) {
        const size_t More = isFormat(Format) ? Skipped / bytesOf(*Format) : 0;
        return pitched(Out, Start, Format, Width + More, Height, Pitch);
      });
}
cudaError_t cudaBindTextureToArray(const void *Host, cudaArray_const_t Array,
                                   const cudaChannelFormatDesc *) {
  return withReference(Host, [&](Reference &Texture) {
    Texture.Offset = 0;
    return ofArray(Texture.Bound.Source, Array);
  });
}
cudaError_t cudaBindSurfaceToArray(const void *Host, cudaArray_const_t Array,
                                   const cudaChannelFormatDesc *Format) {
  return cudaBindTextureToArray(Host, Array, Format);
}
cudaError_t cudaUnbindTexture(const void *Host) {
  return withReference(Host, [](Reference &Texture) {
    return give(&Texture.Bound.Source, Texels());
  });
}
cudaError_t cudaGetTextureAlignmentOffset(size_t *Offset, const void *Host) {
  return withReference(Host, [&](const Reference &Texture) {
    give(Offset, Texture.Offset);
    return Texture.Bound.Source.Data ? cudaSuccess
                                     : cudaErrorInvalidTextureBinding;
  });
}

} // extern "C"

} // namespace warptidy::emulator
