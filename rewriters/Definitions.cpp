#include "rewriters/Definitions.h"
#include "rewriters/TextureBindings.h"
#include "llvm/ADT/Twine.h"

namespace warptidy {
namespace {

constexpr llvm::StringLiteral RuntimeCheckText = R"(#include <stdio.h>
#include <stdlib.h>
/* Reports a failure of the CUDA runtime and stops. */
#define CUDA_STATUS_CHECK(...) \
  do { \
    const cudaError_t cuda_status_check_ = (cudaError_t)(__VA_ARGS__); \
    if (cuda_status_check_ != cudaSuccess) { \
      fprintf(stderr, "%s:%d: %s failed with %s\n", __FILE__, __LINE__, \
              #__VA_ARGS__, cudaGetErrorName(cuda_status_check_)); \
      exit(EXIT_FAILURE); \
    } \
  } while (0)
)";

constexpr llvm::StringLiteral RuntimeWarningText = R"(#include <stdio.h>
/* Reports a failure of the CUDA runtime and goes on. */
#define CUDA_STATUS_WARN(...) \
  do { \
    const cudaError_t cuda_status_warn_ = (cudaError_t)(__VA_ARGS__); \
    if (cuda_status_warn_ != cudaSuccess && cuda_status_warn_ != cudaErrorCudartUnloading) \
      fprintf(stderr, "%s:%d: %s failed with %s\n", __FILE__, __LINE__, \
              #__VA_ARGS__, cudaGetErrorName(cuda_status_warn_)); \
  } while (0)
)";

constexpr llvm::StringLiteral LibraryCheckText = R"(#include <stdio.h>
#include <stdlib.h>
/* Reports a failure and stops. Success is 0 in the driver and the libraries. */
#define CUDA_LIBRARY_CHECK(...) \
  do { \
    const int cuda_library_check_ = (int)(__VA_ARGS__); \
    if (cuda_library_check_ != 0) { \
      fprintf(stderr, "%s:%d: %s failed with status %d\n", __FILE__, __LINE__, \
              #__VA_ARGS__, cuda_library_check_); \
      exit(EXIT_FAILURE); \
    } \
  } while (0)
)";

constexpr llvm::StringLiteral LibraryWarningText = R"(#include <stdio.h>
/* Reports a failure and goes on. Status 4 says that CUDA has shut down. */
#define CUDA_LIBRARY_WARN(...) \
  do { \
    const int cuda_library_warn_ = (int)(__VA_ARGS__); \
    if (cuda_library_warn_ != 0 && cuda_library_warn_ != 4) \
      fprintf(stderr, "%s:%d: %s failed with status %d\n", __FILE__, __LINE__, \
              #__VA_ARGS__, cuda_library_warn_); \
  } while (0)
)";

constexpr llvm::StringLiteral LeftShiftText =
    R"(// << as a GPU does, on the host too: a count outside the width shifts every bit out.
template <typename T>
#ifdef __CUDACC__
__host__ __device__
#endif
constexpr auto gpu_shl(T value, unsigned count) -> decltype(+value) {
  return count < 8 * sizeof(+value) ? value << count : 0;
}
)";

constexpr llvm::StringLiteral RightShiftText =
    R"(// >> as a GPU does, on the host too: a count outside the width shifts every bit out.
template <typename T>
#ifdef __CUDACC__
__host__ __device__
#endif
constexpr auto gpu_shr(T value, unsigned count) -> decltype(+value) {
  return count < 8 * sizeof(+value) ? value >> count
                                    : value >> (8 * sizeof(+value) - 1) >> 1;
}
)";

constexpr llvm::StringLiteral LeftAssignmentText =
    R"(// <<= as a GPU does, on the host too: a count outside the width shifts every bit out.
template <typename T>
#ifdef __CUDACC__
__host__ __device__
#endif
constexpr T &gpu_shl_assign(T &value, unsigned count) {
  return value = static_cast<T>(count < 8 * sizeof(+value) ? value << count : 0);
}
)";

constexpr llvm::StringLiteral RightAssignmentText =
    R"(// >>= as a GPU does, on the host too: a count outside the width shifts every bit out.
template <typename T>
#ifdef __CUDACC__
__host__ __device__
#endif
constexpr T &gpu_shr_assign(T &value, unsigned count) {
  return value = static_cast<T>(count < 8 * sizeof(+value) ? value >> count
                                                           : value >> (8 * sizeof(+value) - 1) >> 1);
}
)";

constexpr llvm::StringLiteral AttributeText = R"(#include <cuda_runtime_api.h>
static inline int deviceAttribute(enum cudaDeviceAttr attribute, int device) {
  int value;
  return cudaDeviceGetAttribute(&value, attribute, device) == cudaSuccess ? value : 0;
}
)";

constexpr llvm::StringLiteral DeviceNumberText =
    R"(#include <cuda_runtime_api.h>
#include <string.h>
/* The number of the device that has these properties, or -1. */
static inline int deviceNumber(const struct cudaDeviceProp *properties) {
  struct cudaDeviceProp each;
  int device;
  for (device = 0; cudaGetDeviceProperties(&each, device) == cudaSuccess; ++device)
    if (memcmp(&each.uuid, &properties->uuid, sizeof each.uuid) == 0)
      return device;
  return -1;
}
)";

constexpr Definition Catalogue[] = {
    {"CUDA_STATUS_CHECK", "CUDA_STATUS_CHECK", "cuda_status.h",
     RuntimeCheckText},
    {"CUDA_STATUS_WARN", "CUDA_STATUS_WARN", "cuda_status.h",
     RuntimeWarningText},
    {"CUDA_LIBRARY_CHECK", "CUDA_LIBRARY_CHECK", "cuda_status.h",
     LibraryCheckText},
    {"CUDA_LIBRARY_WARN", "CUDA_LIBRARY_WARN", "cuda_status.h",
     LibraryWarningText},
    {"gpu_shl", "GPU_SHL_DEFINED", "gpu_shift.h", LeftShiftText},
    {"gpu_shr", "GPU_SHR_DEFINED", "gpu_shift.h", RightShiftText},
    {"gpu_shl_assign", "GPU_SHL_ASSIGN_DEFINED", "gpu_shift.h",
     LeftAssignmentText},
    {"gpu_shr_assign", "GPU_SHR_ASSIGN_DEFINED", "gpu_shift.h",
     RightAssignmentText},
    {"deviceAttribute", "DEVICE_ATTRIBUTE_DEFINED", "device_attribute.h",
     AttributeText},
    {"deviceNumber", "DEVICE_NUMBER_DEFINED", "device_attribute.h",
     DeviceNumberText},
    {"TextureBinding", "TEXTURE_BINDING_DEFINED", "texture_binding.h",
     TextureBindingText},
    {"SurfaceBinding", "SURFACE_BINDING_DEFINED", "texture_binding.h",
     SurfaceBindingText},
};

} // namespace

std::string Definition::text() const {
  return ("#ifndef " + Guard + "\n" +
          (Guard == Name ? "" : "#define " + Guard.str() + "\n") + Lines +
          "#endif\n")
      .str();
}

llvm::ArrayRef<Definition> allDefinitions() { return Catalogue; }

const Definition &definitionOf(llvm::StringRef Name) {
  return *std::ranges::find(Catalogue, Name, &Definition::Name);
}

} // namespace warptidy
