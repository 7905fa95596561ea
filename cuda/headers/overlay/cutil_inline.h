// A stand-in for cutil_inline.h of the CUDA SDK, for trees that lost it.
// Unlike those of cutil.h, these macros check in every build.
#pragma once
#include <cuda.h>
#include <cutil.h>
#include <string.h>

#define cutilSafeCall(call) __WARPTIDY_SDK_CHECK(call)
#define cutilSafeCallNoSync(call) __WARPTIDY_SDK_CHECK(call)
#define cutilDrvSafeCall(call) __WARPTIDY_SDK_CHECK(call)
#define cutilDrvSafeCallNoSync(call) __WARPTIDY_SDK_CHECK(call)
#define cufftSafeCall(call) __WARPTIDY_SDK_CHECK(call)
#define cutilCheckError(call) __WARPTIDY_SDK_CHECK(!(call))
#define cutilSafeMalloc(call) __WARPTIDY_SDK_CHECK(!(call))
#define cutilCondition(condition) __WARPTIDY_SDK_CHECK(!(condition))
#define cutilSafeThreadSync() __WARPTIDY_SDK_CHECK(cudaDeviceSynchronize())
#define cutilCheckMsg(message) __WARPTIDY_SDK_CHECK_LAUNCH(message)
#define cutilCheckMsgAndSync(message)                                          \
  (cutilCheckMsg(message), cutilSafeThreadSync())
#define cutilBankChecker(array, index) array[index]
#define cutilExit(argc, argv) exit(EXIT_SUCCESS)

inline cudaError_t cutilDeviceSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cutilDeviceReset() { return cudaDeviceReset(); }
int cutGetMaxGflopsDeviceId();
int cutilDeviceInit(int, char **);
int cutilChooseCudaDevice(int, char **);
bool cutilCudaCapabilities(int, int);

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
