// What is assumed of shared memory whose size no declaration gives, such as an
// `extern __shared__` array.

#ifndef WARPTIDY_CUDA_SHAREDMEMORY_H
#define WARPTIDY_CUDA_SHAREDMEMORY_H

#include <cstdint>

namespace warptidy {

/// More than any GPU gives a block.
inline constexpr int64_t MaxSharedBytes = 256 << 10;

} // namespace warptidy

#endif
