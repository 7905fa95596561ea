// The range markers of NVTX, under the header name that CUDA 12.9 removed.
// A toolkit's nvtx3 folder has the whole API.
#pragma once
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
extern "C" {
void nvtxMarkA(const char *);
int nvtxRangePushA(const char *);
int nvtxRangePop(void);
}
#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#endif
