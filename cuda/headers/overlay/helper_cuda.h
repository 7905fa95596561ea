// A stand-in for helper_cuda.h of the CUDA samples, for trees that lost it.
// Its macros check in every build.
#pragma once
#include <cuda_runtime.h>
#include <helper_string.h>
#include <stdint.h>
#include <warptidy/sdk_checks.h>

#define checkCudaErrors(call) __WARPTIDY_SDK_CHECK(call)
#define getLastCudaError(message) __WARPTIDY_SDK_CHECK_LAUNCH(message)
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

int findCudaDevice(int, const char **);
int gpuDeviceInit(int);
int gpuGetMaxGflopsDeviceId();
bool checkCudaCapabilities(int, int);
int _ConvertSMVer2Cores(int, int);
const char *_ConvertSMVer2ArchName(int, int);
