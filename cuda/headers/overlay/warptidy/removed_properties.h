// The int fields that CUDA 13 removed from cudaDeviceProp. Both preludes put
// them after the last named field, so the others keep their offsets.
#pragma once

#define __WARPTIDY_REMOVED_PROPERTIES                                          \
  clockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode,             \
      maxTexture1DLinear, memoryClockRate, singleToDoublePrecisionPerfRatio,   \
      cooperativeMultiDeviceLaunch
