// A group's copy, done at once: each thread copies a share of the bytes, and
// waiting for it is the group's barrier.
#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {
template <class __Group>
__device__ void memcpy_async(const __Group &__group, void *__to,
                             const void *__from, size_t __bytes) {
  for (size_t __i = __group.thread_rank(); __i < __bytes; __i += __group.size())
    static_cast<char *>(__to)[__i] = static_cast<const char *>(__from)[__i];
}
template <class __Group> __device__ void wait(const __Group &__group) {
  __group.sync();
}
template <unsigned __pending, class __Group>
__device__ void wait_prior(const __Group &__group) {
  __group.sync();
}
} // namespace cooperative_groups
