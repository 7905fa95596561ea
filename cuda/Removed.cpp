#include "cuda/Removed.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace warptidy {

std::optional<unsigned> parseCudaVersion(StringRef Text) {
  VersionTuple Version;
  if (Version.tryParse(Text) || Version.getMajor() < OldestCuda ||
      Version.getMajor() > NewestCuda)
    return std::nullopt;
  return Version.getMajor();
}

unsigned cudaVersionOf(unsigned RuntimeVersion) {
  return std::clamp(RuntimeVersion / 1000, OldestCuda, NewestCuda);
}

unsigned oldestArchitectureOf(unsigned Version) {
  return Version >= 13 ? 75 : Version == 12 ? 50 : 35;
}

using enum RemovedFeature::KindTy;

static constexpr RemovedFeature Features[] = {
    {Function, "cudaThreadSynchronize", 13, "cudaDeviceSynchronize"},
    {Function, "cudaThreadExit", 13, "cudaDeviceReset"},
    {Function, "cudaThreadSetLimit", 13, "cudaDeviceSetLimit"},
    {Function, "cudaThreadGetLimit", 13, "cudaDeviceGetLimit"},
    {Function, "cudaThreadSetCacheConfig", 13, "cudaDeviceSetCacheConfig"},
    {Function, "cudaThreadGetCacheConfig", 13, "cudaDeviceGetCacheConfig"},
    {Function, "syncthreads", 11, "__syncthreads"},
    {Function, "mul24", 12, "__mul24"},
    {Function, "umul24", 12, "__umul24"},
    {Function, "float_as_int", 12, "__float_as_int"},
    {Function, "int_as_float", 12, "__int_as_float"},
    {Function, "saturate", 12, "__saturatef"},

    {Overload, "cudaMemAdvise", 13, "pass a cudaMemLocation for the device"},
    {Overload, "cudaMemPrefetchAsync", 13,
     "pass a cudaMemLocation for the device, and then flags"},
    {Overload, "cuCtxCreate", 13, "pass a null pointer as its second argument"},

    {Property, "clockRate", 13, "cudaDevAttrClockRate"},
    {Property, "memoryClockRate", 13, "cudaDevAttrMemoryClockRate"},
    {Property, "deviceOverlap", 13, "cudaDevAttrGpuOverlap"},
    {Property, "kernelExecTimeoutEnabled", 13, "cudaDevAttrKernelExecTimeout"},
    {Property, "computeMode", 13, "cudaDevAttrComputeMode"},
    {Property, "maxTexture1DLinear", 13, "cudaDevAttrMaxTexture1DLinearWidth"},
    {Property, "singleToDoublePrecisionPerfRatio", 13,
     "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
    {Property, "cooperativeMultiDeviceLaunch", 13},

    {Class, "cub::Sum", 13, "::cuda::std::plus<>", "cuda/std/functional"},
    {Class, "cub::Min", 13, "::cuda::minimum<>", "cuda/functional"},
    {Class, "cub::Max", 13, "::cuda::maximum<>", "cuda/functional"},
    {Class, "cub::Equality", 13, "::cuda::std::equal_to<>",
     "cuda/std/functional"},
    {Class, "cub::Inequality", 13, "::cuda::std::not_equal_to<>",
     "cuda/std/functional"},
    {Class, "thrust::identity", 13, "::cuda::std::identity",
     "cuda/std/functional"},
    {Class, "thrust::unary_function", 13},
    {Class, "thrust::binary_function", 13},

    {Reference, "texture", 12, "cudaTextureObject_t"},
    {Reference, "surface", 12, "cudaSurfaceObject_t"},

    {Qualifier, "__global__ __device__", 11},

    {SymbolName, "cudaMemcpyToSymbol", 11},
    {SymbolName, "cudaMemcpyToSymbolAsync", 11},
    {SymbolName, "cudaMemcpyFromSymbol", 11},
    {SymbolName, "cudaMemcpyFromSymbolAsync", 11},
    {SymbolName, "cudaGetSymbolAddress", 11},
    {SymbolName, "cudaGetSymbolSize", 11},
    {SymbolName, "cudaFuncGetAttributes", 11},
    {SymbolName, "cudaFuncSetCacheConfig", 11},
};

const RemovedFeature *findRemoved(RemovedFeature::KindTy Kind, StringRef Name) {
  const RemovedFeature *Found = find_if(Features, [&](const auto &Each) {
    return Each.Kind == Kind && Each.Name == Name;
  });
  return Found == std::end(Features) ? nullptr : Found;
}

static constexpr RemovedHeader LostHeaders[] = {
    {"sm_11_atomic_functions.h", 11, "cuda_runtime.h", false},
    {"sm_12_atomic_functions.h", 11, "cuda_runtime.h", false},
    {"sm_13_double_functions.h", 11, "cuda_runtime.h", false},
    {"cuda_texture_types.h", 12, "cuda_runtime.h", false},
    {"cuda_surface_types.h", 12, "cuda_runtime.h", false},
    {"texture_fetch_functions.h", 12, "cuda_runtime.h", false},
    {"surface_functions.h", 12, "cuda_runtime.h", false},

    {"cutil.h", 11, "sdk_helpers.h"},
    {"cutil_inline.h", 11, "sdk_helpers.h"},
    {"cutil_inline_runtime.h", 11, "sdk_helpers.h"},
    {"cutil_math.h", 11, "sdk_math.h"},
    {"cutil_gl_inline.h", 11, ""},
    {"helper_cuda.h", 12, "sdk_helpers.h"},
    {"helper_functions.h", 12, "sdk_helpers.h"},
    {"helper_string.h", 12, "sdk_helpers.h"},
    {"helper_timer.h", 12, "sdk_helpers.h"},
    {"helper_math.h", 12, "sdk_math.h"},
};

const RemovedHeader *findRemovedHeader(StringRef Name) {
  const RemovedHeader *Found =
      std::ranges::find(LostHeaders, Name, &RemovedHeader::Name);
  return Found == std::end(LostHeaders) ? nullptr : Found;
}

bool namesCudaVersion(StringRef Macro) {
  return Macro.contains("_VER") &&
         (Macro.contains("CU") || Macro.contains("CCCL") ||
          Macro.contains("THRUST"));
}

} // namespace warptidy
