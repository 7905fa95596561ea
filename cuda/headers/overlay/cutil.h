// A stand-in for cutil.h of the CUDA SDK (2007 to 2012), for trees that lost
// it. As in the 2.x SDK, the checking macros check only when _DEBUG is defined.
#ifndef _CUTIL_H_
#define _CUTIL_H_
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <warptidy/sdk_checks.h>

enum CUTBoolean { CUTFalse, CUTTrue };

extern "C" {
void cutFree(void *);
char *cutFindFilePath(const char *, const char *);
CUTBoolean cutCheckCondition(int, const char *, int);

CUTBoolean cutCreateTimer(unsigned *);
CUTBoolean cutDeleteTimer(unsigned);
CUTBoolean cutStartTimer(unsigned);
CUTBoolean cutStopTimer(unsigned);
CUTBoolean cutResetTimer(unsigned);
float cutGetTimerValue(unsigned);
float cutGetAverageTimerValue(unsigned);

CUTBoolean cutCheckCmdLineFlag(int, const char **, const char *);
CUTBoolean cutGetCmdLineArgumenti(int, const char **, const char *, int *);
CUTBoolean cutGetCmdLineArgumentf(int, const char **, const char *, float *);
CUTBoolean cutGetCmdLineArgumentstr(int, const char **, const char *, char **);

#define __WARPTIDY_CUTIL_ARRAYS(__suffix, __T)                                 \
  CUTBoolean cutReadFile##__suffix(const char *, __T **, unsigned *,           \
                                   bool = false);                              \
  CUTBoolean cutCompare##__suffix(const __T *, const __T *, unsigned);
#define __WARPTIDY_CUTIL_IMAGES(__suffix, __T)                                 \
  CUTBoolean cutLoad##__suffix(const char *, __T **, unsigned *, unsigned *);  \
  CUTBoolean cutSave##__suffix(const char *, __T *, unsigned, unsigned);
__WARPTIDY_CUTIL_ARRAYS(f, float)
__WARPTIDY_CUTIL_ARRAYS(d, double)
__WARPTIDY_CUTIL_ARRAYS(i, int)
__WARPTIDY_CUTIL_ARRAYS(ui, unsigned)
__WARPTIDY_CUTIL_ARRAYS(b, char)
__WARPTIDY_CUTIL_ARRAYS(ub, unsigned char)
__WARPTIDY_CUTIL_IMAGES(PGMub, unsigned char)
__WARPTIDY_CUTIL_IMAGES(PGMi, unsigned)
__WARPTIDY_CUTIL_IMAGES(PGMs, unsigned short)
__WARPTIDY_CUTIL_IMAGES(PGMf, float)
__WARPTIDY_CUTIL_IMAGES(PPMub, unsigned char)
__WARPTIDY_CUTIL_IMAGES(PPM4ub, unsigned char)
#undef __WARPTIDY_CUTIL_IMAGES
#undef __WARPTIDY_CUTIL_ARRAYS

CUTBoolean cutWriteFilef(const char *, const float *, unsigned, float,
                         bool = false);
CUTBoolean cutWriteFiled(const char *, const float *, unsigned, double,
                         bool = false);
CUTBoolean cutWriteFilei(const char *, const int *, unsigned, bool = false);
CUTBoolean cutWriteFileui(const char *, const unsigned *, unsigned,
                          bool = false);
CUTBoolean cutWriteFileb(const char *, const char *, unsigned, bool = false);
CUTBoolean cutWriteFileub(const char *, const unsigned char *, unsigned,
                          bool = false);
CUTBoolean cutComparefe(const float *, const float *, unsigned, float);
CUTBoolean cutComparefet(const float *, const float *, unsigned, float, float);
CUTBoolean cutCompareL2fe(const float *, const float *, unsigned, float);
CUTBoolean cutCompareube(const unsigned char *, const unsigned char *, unsigned,
                         float);
CUTBoolean cutComparePPM(const char *, const char *, float, float,
                         bool = false);
}

#ifdef _DEBUG
#define CUDA_SAFE_CALL_NO_SYNC(call) __WARPTIDY_SDK_CHECK(call)
#define CUDA_SAFE_CALL(call) __WARPTIDY_SDK_CHECK(call)
#define CU_SAFE_CALL_NO_SYNC(call) __WARPTIDY_SDK_CHECK(call)
#define CU_SAFE_CALL(call) __WARPTIDY_SDK_CHECK(call)
#define CUFFT_SAFE_CALL(call) __WARPTIDY_SDK_CHECK(call)
#define CUT_SAFE_CALL(call) __WARPTIDY_SDK_CHECK(!(call))
#define CUT_SAFE_MALLOC(call) __WARPTIDY_SDK_CHECK(!(call))
#define CUT_CONDITION(condition) __WARPTIDY_SDK_CHECK(!(condition))
#define CUT_CHECK_ERROR(message)                                               \
  {                                                                            \
    __WARPTIDY_SDK_CHECK_LAUNCH(message);                                      \
    __WARPTIDY_SDK_CHECK(cudaDeviceSynchronize());                             \
  }
#else
#define CUDA_SAFE_CALL_NO_SYNC(call) call
#define CUDA_SAFE_CALL(call) call
#define CU_SAFE_CALL_NO_SYNC(call) call
#define CU_SAFE_CALL(call) call
#define CUFFT_SAFE_CALL(call) call
#define CUT_SAFE_CALL(call) call
#define CUT_SAFE_MALLOC(call) call
#define CUT_CONDITION(condition)
#define CUT_CHECK_ERROR(message)
#endif

#define CUT_BANK_CHECKER(array, index) array[index]
#define CUT_DEVICE_INIT(...)                                                   \
  {                                                                            \
    __WARPTIDY_SDK_CHECK(cudaSetDevice(0));                                    \
  }
#define CUT_CHECK_DEVICE() CUT_DEVICE_INIT()
#define CUT_EXIT(argc, argv) exit(EXIT_SUCCESS);
#endif
