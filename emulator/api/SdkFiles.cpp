// More of the SDK's helpers for a program that is built with the overlay's
// stand-ins: those that `fix` would write into it, with external names.

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <fstream>
#include <iostream>
#include <math.h>
#include <stdlib.h>
#include <string>
#include <strings.h>
#include <sys/time.h>
#include <vector>

// What it includes has been read above.
namespace sdk {
#include <warptidy/sdk_helpers.h>
} // namespace sdk

#undef cutGetMaxGflopsDeviceId
#undef gpuGetMaxGflopsDeviceId
#undef cutilDeviceInit
#undef cutilChooseCudaDevice
#undef sdkFindFilePath

[[gnu::weak]] int cutGetMaxGflopsDeviceId() { return sdk::sdkLargestDevice(); }
[[gnu::weak]] int gpuGetMaxGflopsDeviceId() { return sdk::sdkLargestDevice(); }
[[gnu::weak]] int cutilDeviceInit(int Count, char **Words) {
  return sdk::sdkChooseDevice(Count, Words);
}
[[gnu::weak]] int cutilChooseCudaDevice(int Count, char **Words) {
  return sdk::sdkChooseDevice(Count, Words);
}
[[gnu::weak]] char *sdkFindFilePath(const char *Name, const char *Program) {
  return sdk::sdkLocate(Name, Program);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPTIDY_READ(Suffix, Number)                                          \
  [[gnu::weak]] int cutReadFile##Suffix(const char *File, Number **Data,       \
                                        unsigned *Count) {                     \
    return sdk::cutReadFile##Suffix(File, Data, Count);                        \
  }
#define WARPTIDY_IMAGE(Suffix, Number)                                         \
  [[gnu::weak]] int cutLoad##Suffix(const char *File, Number **Data,           \
                                    unsigned *Width, unsigned *Height) {       \
    return sdk::cutLoad##Suffix(File, Data, Width, Height);                    \
  }                                                                            \
  [[gnu::weak]] int cutSave##Suffix(const char *File, Number *Data,            \
                                    unsigned Width, unsigned Height) {         \
    return sdk::cutSave##Suffix(File, Data, Width, Height);                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

// A CUTBoolean is an int.
extern "C" {

WARPTIDY_READ(f, float)
WARPTIDY_READ(d, double)
WARPTIDY_READ(i, int)
WARPTIDY_READ(ui, unsigned)
WARPTIDY_READ(b, char)
WARPTIDY_READ(ub, uint8_t)
WARPTIDY_IMAGE(PGMub, uint8_t)
WARPTIDY_IMAGE(PGMs, uint16_t)
WARPTIDY_IMAGE(PGMi, unsigned)
WARPTIDY_IMAGE(PGMf, float)
WARPTIDY_IMAGE(PPMub, uint8_t)
WARPTIDY_IMAGE(PPM4ub, uint8_t)

[[gnu::weak]] void cutFree(void *Data) { sdk::cutFree(Data); }
[[gnu::weak]] char *cutFindFilePath(const char *Name, const char *Program) {
  return sdk::cutFindFilePath(Name, Program);
}
[[gnu::weak]] int cutCheckCondition(int Holds, const char *File, int Line) {
  return sdk::cutCheckCondition(Holds, File, Line);
}
[[gnu::weak]] int cutGetCmdLineArgumentstr(int Count, const char **Words,
                                           const char *Name, char **Value) {
  return sdk::cutGetCmdLineArgumentstr(Count, Words, Name, Value);
}
[[gnu::weak]] int cutWriteFilef(const char *File, const float *Data,
                                unsigned Count, float Epsilon) {
  return sdk::cutWriteFilef(File, Data, Count, Epsilon);
}
[[gnu::weak]] int cutWriteFilei(const char *File, const int *Data,
                                unsigned Count) {
  return sdk::cutWriteFilei(File, Data, Count);
}
[[gnu::weak]] int cutWriteFileui(const char *File, const unsigned *Data,
                                 unsigned Count) {
  return sdk::cutWriteFileui(File, Data, Count);
}
[[gnu::weak]] int cutCompareub(const uint8_t *Reference, const uint8_t *Data,
                               unsigned Count) {
  return sdk::cutCompareub(Reference, Data, Count);
}
[[gnu::weak]] int cutCompareube(const uint8_t *Reference, const uint8_t *Data,
                                unsigned Count, float Epsilon) {
  return sdk::cutCompareube(Reference, Data, Count, Epsilon);
}
[[gnu::weak]] int cutComparefet(const float *Reference, const float *Data,
                                unsigned Count, float Epsilon, float Share) {
  return sdk::cutComparefet(Reference, Data, Count, Epsilon, Share);
}
[[gnu::weak]] int cutCompareL2fe(const float *Reference, const float *Data,
                                 unsigned Count, float Epsilon) {
  return sdk::cutCompareL2fe(Reference, Data, Count, Epsilon);
}

} // extern "C"
