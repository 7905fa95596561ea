// A stand-in for PyTorch's stable ABI, on the types of the ordinary one.
#pragma once
#include <warptidy/torch/core.h>
#if __cplusplus >= 201402L

namespace torch {
namespace headeronly {
using namespace ::c10;
}
namespace stable {
using namespace ::at;
Tensor new_empty(__WARPTIDY_OPERANDS_12);
Tensor new_zeros(__WARPTIDY_OPERANDS_12);
} // namespace stable
} // namespace torch

#define STD_TORCH_CHECK TORCH_CHECK
#define TORCH_ERROR_CODE_CHECK(call) TORCH_CHECK((call) == 0)
#define STD_CUDA_CHECK(call) TORCH_CHECK((call) == 0)
#define STD_CUDA_KERNEL_LAUNCH_CHECK() STD_CUDA_CHECK(cudaGetLastError())
#define THO_DISPATCH_SWITCH AT_DISPATCH_SWITCH
#define THO_DISPATCH_CASE AT_DISPATCH_CASE
#define THO_PRIVATE_CASE_TYPE_USING_HINT AT_PRIVATE_CASE_TYPE_USING_HINT
#define STABLE_TORCH_LIBRARY TORCH_LIBRARY
#define STABLE_TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY_FRAGMENT
#define STABLE_TORCH_LIBRARY_IMPL TORCH_LIBRARY_IMPL
#endif
