// The prelude for emulation: one of the other two, with the architecture and
// the warp size of the chosen device.
#ifndef __WARPTIDY_EMULATION_H
#define __WARPTIDY_EMULATION_H
#pragma clang system_header

#ifdef __CUDA_ARCH__
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ __WARPTIDY_ARCH
#endif
#define __CUDA_ARCH_LIST__ __WARPTIDY_ARCH

// Clang's header fixes the size at 32.
#define warpSize __warptidy_unused_warp_size
#include <__clang_cuda_builtin_vars.h>
#undef warpSize
__attribute__((device)) const int warpSize = __WARPTIDY_WARP_SIZE;

#include <warptidy/scoped_extremes.h>

#include __WARPTIDY_PRELUDE

// Clang leaves the attribute out of NVPTX code.
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __attribute__((annotate("warptidy.cluster", ##__VA_ARGS__)))

#undef __managed__
#ifdef __CUDA_ARCH__
#define __managed__ __attribute__((device, annotate("warptidy.managed")))
#else
// Each has pages of its own, so that the runtime can guard it from the host.
#define __managed__                                                            \
  __attribute__((device, aligned(4096), section("warptidy_managed")))
__asm__(".pushsection warptidy_managed, \"aw\", @progbits\n"
        ".subsection 1\n"
        ".balign 4096\n"
        ".popsection");
#endif
#endif
