// The one check behind the error macros of the cutil and helper_cuda stand-ins.
// Every CUDA status type uses 0 for success.
#pragma once
#include <stdio.h>
#include <stdlib.h>

inline void __warptidy_sdk_check(int __status, const char *__what,
                                 const char *__file, int __line) {
  if (__status != 0) {
    fprintf(stderr, "%s:%d: %s failed with status %d\n", __file, __line, __what,
            __status);
    exit(EXIT_FAILURE);
  }
}

#define __WARPTIDY_SDK_CHECK(call)                                             \
  __warptidy_sdk_check((call), #call, __FILE__, __LINE__)
#define __WARPTIDY_SDK_CHECK_LAUNCH(message)                                   \
  __warptidy_sdk_check(cudaGetLastError(), message, __FILE__, __LINE__)
