/* Takes the place of cutil and of the CUDA samples' helpers, as far as this
   project uses them. Its checks of CUDA calls hold in every build. */
#pragma once
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(__CUDACC__) || __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#endif

// for: CUresult CUdevice CUcontext CUdeviceptr CUmodule CUDA_VERSION cuInit
#if __has_include(<cuda.h>)
#include <cuda.h>
#endif

// for: cufftHandle cufftComplex cufftResult
#if __has_include(<cufft.h>)
#include <cufft.h>
#endif

// for: assert
#include <assert.h>

// for: uint8_t uint16_t uint32_t uint64_t int32_t int64_t
#include <stdint.h>

// for: helper_cuda helper_functions helper_string
#ifdef __cplusplus
extern "C++" {
#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>
}
#endif

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

// for: CUTFalse CUTTrue
typedef enum CUTBoolean { CUTFalse, CUTTrue } CUTBoolean;

static __inline__ void sdkCheckNumber(int status, const char *what,
                                      const char *file, int line) {
  if (status != 0) {
    fprintf(stderr, "%s:%d: %s failed with status %d\n", file, line, what,
            status);
    exit(EXIT_FAILURE);
  }
}

#ifdef CUDART_VERSION
static __inline__ void sdkCheck(cudaError_t status, const char *what,
                                const char *file, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s:%d: %s failed with %s\n", file, line, what,
            cudaGetErrorName(status));
    exit(EXIT_FAILURE);
  }
}
#endif

static __inline__ void sdkRequire(int holds, const char *what, const char *file,
                                  int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: %s failed\n", file, line, what);
    exit(EXIT_FAILURE);
  }
}

#define CUDA_SAFE_CALL(call) sdkCheck((call), #call, __FILE__, __LINE__)

#define CUDA_SAFE_CALL_NO_SYNC(call) sdkCheck((call), #call, __FILE__, __LINE__)

#define cutilSafeCall(call) sdkCheck((call), #call, __FILE__, __LINE__)

#define cutilSafeCallNoSync(call) sdkCheck((call), #call, __FILE__, __LINE__)

#ifdef __cplusplus
extern "C++" {
/* For the statuses of the driver and the libraries. */
template <class Status>
static void sdkCheck(Status status, const char *what, const char *file,
                     int line) {
  sdkCheckNumber(status, what, file, line);
}
}
#endif
#define checkCudaErrors(call) sdkCheck((call), #call, __FILE__, __LINE__)

#define CU_SAFE_CALL(call) sdkCheckNumber((call), #call, __FILE__, __LINE__)

#define CU_SAFE_CALL_NO_SYNC(call)                                             \
  sdkCheckNumber((call), #call, __FILE__, __LINE__)

#define cutilDrvSafeCall(call) sdkCheckNumber((call), #call, __FILE__, __LINE__)

#define cutilDrvSafeCallNoSync(call)                                           \
  sdkCheckNumber((call), #call, __FILE__, __LINE__)

#define CUFFT_SAFE_CALL(call) sdkCheckNumber((call), #call, __FILE__, __LINE__)

#define cufftSafeCall(call) sdkCheckNumber((call), #call, __FILE__, __LINE__)

/* False need not be a failure: an option may just be absent. */
#ifdef _DEBUG
#define CUT_SAFE_CALL(call) sdkRequire(!!(call), #call, __FILE__, __LINE__)
#else
#define CUT_SAFE_CALL(call) call
#endif

#define cutilCheckError(call) sdkRequire(!!(call), #call, __FILE__, __LINE__)

#define CUT_SAFE_MALLOC(call) sdkRequire(!!(call), #call, __FILE__, __LINE__)

#define cutilSafeMalloc(call) sdkRequire(!!(call), #call, __FILE__, __LINE__)

#ifdef _DEBUG
#define CUT_CONDITION(test) sdkRequire(!!(test), #test, __FILE__, __LINE__);
#else
#define CUT_CONDITION(test)
#endif

#define cutilCondition(test) sdkRequire(!!(test), #test, __FILE__, __LINE__)

#define CUT_CHECK_ERROR(message)                                               \
  {                                                                            \
    sdkCheck(cudaGetLastError(), message, __FILE__, __LINE__);                 \
  }

#define cutilCheckMsg(message)                                                 \
  sdkCheck(cudaGetLastError(), message, __FILE__, __LINE__)

#define getLastCudaError(message)                                              \
  sdkCheck(cudaGetLastError(), message, __FILE__, __LINE__)

#define cutilSafeThreadSync()                                                  \
  sdkCheck(cudaDeviceSynchronize(), "a kernel", __FILE__, __LINE__)

#define cutilCheckMsgAndSync(message)                                          \
  (cutilCheckMsg(message), cutilSafeThreadSync())

#define cutilDeviceSynchronize cudaDeviceSynchronize

#define cutilDeviceReset cudaDeviceReset

#define CUT_BANK_CHECKER(array, index) array[index]

#define cutilBankChecker(array, index) array[index]

#define CUT_EXIT(argc, argv) exit(EXIT_SUCCESS);

#define cutilExit(argc, argv) exit(EXIT_SUCCESS)

static __inline__ void cutFree(void *data) { free(data); }

static __inline__ CUTBoolean cutCheckCondition(int holds, const char *file,
                                               int line) {
  if (!holds)
    fprintf(stderr, "%s:%d: a condition does not hold\n", file, line);
  return holds ? CUTTrue : CUTFalse;
}

#include <strings.h>
/* What follows -name or --name= on the command line; null if it is absent. */
static __inline__ const char *sdkOption(int argc, const char *const *argv,
                                        const char *name) {
  const size_t length = strlen(name);
  while (--argc > 0) {
    const char *word = argv[argc] + strspn(argv[argc], "-");
    if (strncasecmp(word, name, length) == 0 &&
        (!word[length] || word[length] == '='))
      return word + length + (word[length] == '=');
  }
  return NULL;
}

static __inline__ CUTBoolean cutCheckCmdLineFlag(int argc, const char **argv,
                                                 const char *name) {
  return sdkOption(argc, argv, name) ? CUTTrue : CUTFalse;
}

static __inline__ CUTBoolean cutGetCmdLineArgumenti(int argc, const char **argv,
                                                    const char *name,
                                                    int *value) {
  const char *text = sdkOption(argc, argv, name);
  return text && sscanf(text, "%d", value) == 1 ? CUTTrue : CUTFalse;
}

static __inline__ CUTBoolean cutGetCmdLineArgumentf(int argc, const char **argv,
                                                    const char *name,
                                                    float *value) {
  const char *text = sdkOption(argc, argv, name);
  return text && sscanf(text, "%f", value) == 1 ? CUTTrue : CUTFalse;
}

static __inline__ CUTBoolean cutGetCmdLineArgumentstr(int argc,
                                                      const char **argv,
                                                      const char *name,
                                                      char **value) {
  const char *text = sdkOption(argc, argv, name);
  *value = text ? strcpy((char *)malloc(strlen(text) + 1), text) : NULL;
  return text ? CUTTrue : CUTFalse;
}

static __inline__ int checkCmdLineFlag(int argc, const char **argv,
                                       const char *name) {
  return sdkOption(argc, argv, name) != NULL;
}

static __inline__ int getCmdLineArgumentInt(int argc, const char **argv,
                                            const char *name) {
  const char *text = sdkOption(argc, argv, name);
  return text ? atoi(text) : 0;
}

static __inline__ float getCmdLineArgumentFloat(int argc, const char **argv,
                                                const char *name) {
  const char *text = sdkOption(argc, argv, name);
  return text ? (float)atof(text) : 0;
}

static __inline__ int getCmdLineArgumentString(int argc, const char **argv,
                                               const char *name, char **value) {
  return (*value = (char *)sdkOption(argc, argv, name)) != NULL;
}

#ifdef CUDART_VERSION
/* The device with the most multiprocessors. */
static __inline__ int sdkLargestDevice(void) {
  int count, device, size, largest = 0, most = 0;
  sdkCheck(cudaGetDeviceCount(&count), "counting devices", __FILE__, __LINE__);
  for (device = 0; device < count; ++device) {
    sdkCheck(
        cudaDeviceGetAttribute(&size, cudaDevAttrMultiProcessorCount, device),
        "asking a device", __FILE__, __LINE__);
    if (size > most) {
      most = size;
      largest = device;
    }
  }
  return largest;
}
#endif

#define cutGetMaxGflopsDeviceId() sdkLargestDevice()

#define gpuGetMaxGflopsDeviceId() sdkLargestDevice()

#ifdef CUDART_VERSION
static __inline__ int sdkUseDevice(int device) {
  sdkCheck(cudaSetDevice(device), "choosing a device", __FILE__, __LINE__);
  return device;
}
#endif

#define gpuDeviceInit(device) sdkUseDevice(device)

#ifdef CUDART_VERSION
/* Uses the device that -device=N names, or else the largest. */
static __inline__ int sdkChooseDevice(int argc, const char *const *argv) {
  const char *number = sdkOption(argc, argv, "device");
  return sdkUseDevice(number ? atoi(number) : sdkLargestDevice());
}
#endif

#define findCudaDevice(argc, argv) sdkChooseDevice(argc, argv)

#define cutilDeviceInit(argc, argv)                                            \
  sdkChooseDevice(argc, (const char *const *)(argv))

#define cutilChooseCudaDevice(argc, argv)                                      \
  sdkChooseDevice(argc, (const char *const *)(argv))

/* It takes argc and argv, or nothing. */
#define CUT_DEVICE_INIT(...)                                                   \
  {                                                                            \
    struct {                                                                   \
      int end, count;                                                          \
      const void *words;                                                       \
    } sdkArguments = {0, __VA_ARGS__};                                         \
    sdkChooseDevice(sdkArguments.count,                                        \
                    (const char *const *)sdkArguments.words);                  \
  }

#define CUT_CHECK_DEVICE()                                                     \
  {                                                                            \
    sdkUseDevice(sdkLargestDevice());                                          \
  }

#ifdef CUDART_VERSION
static __inline__ int sdkHasCapability(int major, int minor) {
  int device;
  struct cudaDeviceProp properties;
  sdkCheck(cudaGetDevice(&device), "finding the device", __FILE__, __LINE__);
  sdkCheck(cudaGetDeviceProperties(&properties, device), "asking the device",
           __FILE__, __LINE__);
  return 100 * properties.major + properties.minor >= 100 * major + minor;
}
#endif

#define checkCudaCapabilities(major, minor) sdkHasCapability(major, minor)

#define cutilCudaCapabilities(major, minor, ...) sdkHasCapability(major, minor)

/* The cores of a multiprocessor, from Volta on. */
static __inline__ int _ConvertSMVer2Cores(int major, int minor) {
  return major == 7 || (major == 8 && minor == 0) ? 64 : 128;
}

#include <sys/time.h>
/* Times are in milliseconds. */
typedef struct StopWatchInterface {
  double started, total;
  int sessions;
} StopWatchInterface;
static __inline__ double sdkNow(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return now.tv_sec * 1e3 + now.tv_usec / 1e3;
}

static __inline__ int sdkCreateTimer(StopWatchInterface **timer) {
  return (*timer = (StopWatchInterface *)calloc(1, sizeof **timer)) != NULL;
}

static __inline__ int sdkDeleteTimer(StopWatchInterface **timer) {
  free(*timer);
  *timer = NULL;
  return 1;
}

static __inline__ int sdkStartTimer(StopWatchInterface **timer) {
  if (*timer)
    (*timer)->started = sdkNow();
  return 1;
}

static __inline__ int sdkStopTimer(StopWatchInterface **timer) {
  if (*timer && (*timer)->started) {
    (*timer)->total += sdkNow() - (*timer)->started;
    (*timer)->started = 0;
    ++(*timer)->sessions;
  }
  return 1;
}

static __inline__ int sdkResetTimer(StopWatchInterface **timer) {
  if (*timer) {
    (*timer)->total = (*timer)->sessions = 0;
    if ((*timer)->started)
      (*timer)->started = sdkNow();
  }
  return 1;
}

static __inline__ float sdkGetTimerValue(StopWatchInterface **timer) {
  if (!*timer)
    return 0;
  return (float)((*timer)->total +
                 ((*timer)->started ? sdkNow() - (*timer)->started : 0));
}

static __inline__ float sdkGetAverageTimerValue(StopWatchInterface **timer) {
  return *timer && (*timer)->sessions
             ? (float)((*timer)->total / (*timer)->sessions)
             : 0;
}

// for: cutTimers cutTimerCount
/* Weak, so that all files of a program share them. */
__attribute__((weak)) StopWatchInterface **cutTimers;
__attribute__((weak)) unsigned cutTimerCount;
static __inline__ StopWatchInterface **cutTimer(unsigned number) {
  static StopWatchInterface *none;
  return number - 1 < cutTimerCount ? &cutTimers[number - 1] : &none;
}

static __inline__ CUTBoolean cutCreateTimer(unsigned *number) {
  void *more = realloc(cutTimers, (cutTimerCount + 1) * sizeof *cutTimers);
  if (!more)
    return CUTFalse;
  cutTimers = (StopWatchInterface **)more;
  *number = ++cutTimerCount;
  return (CUTBoolean)sdkCreateTimer(cutTimer(*number));
}

static __inline__ CUTBoolean cutDeleteTimer(unsigned number) {
  return (CUTBoolean)sdkDeleteTimer(cutTimer(number));
}

static __inline__ CUTBoolean cutStartTimer(unsigned number) {
  return (CUTBoolean)sdkStartTimer(cutTimer(number));
}

static __inline__ CUTBoolean cutStopTimer(unsigned number) {
  return (CUTBoolean)sdkStopTimer(cutTimer(number));
}

static __inline__ CUTBoolean cutResetTimer(unsigned number) {
  return (CUTBoolean)sdkResetTimer(cutTimer(number));
}

static __inline__ float cutGetTimerValue(unsigned number) {
  return sdkGetTimerValue(cutTimer(number));
}

static __inline__ float cutGetAverageTimerValue(unsigned number) {
  return sdkGetAverageTimerValue(cutTimer(number));
}

/* Looks here, beside the program, and where the SDK kept a sample's data. The
   caller frees the path. */
static __inline__ char *sdkLocate(const char *name, const char *program) {
  static const char *const places[] = {"%.0s%.0s%s",
                                       "%.0s%.0sdata/%s",
                                       "%s%.0s%s",
                                       "%s%.0sdata/%s",
                                       "%s../../../src/%s/data/%s",
                                       "%s../../../projects/%s/data/%s"};
  const char *whole = program ? program : "", *slash = strrchr(whole, '/');
  const char *base = slash ? slash + 1 : whole;
  const size_t size = strlen(whole) + strlen(name) + 32;
  char *folder = (char *)calloc(size, 1), *path = (char *)malloc(size);
  FILE *file = NULL;
  size_t place;
  memcpy(folder, whole, base - whole);
  for (place = 0; !file && place < sizeof places / sizeof *places; ++place) {
    snprintf(path, size, places[place], folder, base, name);
    file = fopen(path, "rb");
  }
  free(folder);
  if (file && fclose(file) == 0)
    return path;
  free(path);
  return NULL;
}

static __inline__ char *cutFindFilePath(const char *name, const char *program) {
  return sdkLocate(name, program);
}

#define sdkFindFilePath(name, program) sdkLocate(name, program)

/* Reads numbers into *data, which it allocates if it is null. */
static __inline__ CUTBoolean sdkReadNumbers(const char *name,
                                            const char *format, size_t size,
                                            void **data, unsigned *count) {
  FILE *file = fopen(name, "r");
  double number;
  unsigned found = 0, done;
  long start;
  if (!file || fscanf(file, "#%*[^\n]") == EOF) {
    if (file)
      fclose(file);
    return CUTFalse;
  }
  start = ftell(file);
  while (fscanf(file, format, &number) == 1)
    ++found;
  if (!*data)
    *data = malloc((*count = found) * size);
  fseek(file, start, SEEK_SET);
  for (done = 0; *data && found == *count && done < found; ++done)
    if (fscanf(file, format, (char *)*data + done * size) != 1)
      break;
  fclose(file);
  return done == *count && found == *count ? CUTTrue : CUTFalse;
}

#define SDK_DEFINE_READ(name, Number, format)                                  \
  static __inline__ CUTBoolean name(const char *file, Number **data,           \
                                    unsigned *count, ...) {                    \
    return sdkReadNumbers(file, format, sizeof **data, (void **)data, count);  \
  }

// for: cutReadFilef
SDK_DEFINE_READ(cutReadFilef, float, "%f")

// for: cutReadFiled
SDK_DEFINE_READ(cutReadFiled, double, "%lf")

// for: cutReadFilei
SDK_DEFINE_READ(cutReadFilei, int, "%d")

// for: cutReadFileui
SDK_DEFINE_READ(cutReadFileui, unsigned, "%u")

// for: cutReadFileb
SDK_DEFINE_READ(cutReadFileb, char, " %c")

// for: cutReadFileub
SDK_DEFINE_READ(cutReadFileub, unsigned char, " %c")

#define SDK_WRITE_NUMBERS(format, epsilon)                                     \
  FILE *out = fopen(file, "w");                                                \
  unsigned done;                                                               \
  if (!out)                                                                    \
    return CUTFalse;                                                           \
  fprintf(out, "# %g\n", (double)(epsilon));                                   \
  for (done = 0; done < count; ++done)                                         \
    fprintf(out, format " ", data[done]);                                      \
  fputc('\n', out);                                                            \
  return fclose(out) == 0 ? CUTTrue : CUTFalse

static __inline__ CUTBoolean cutWriteFilef(const char *file, const float *data,
                                           unsigned count, double epsilon,
                                           ...) {
  SDK_WRITE_NUMBERS("%g", epsilon);
}

static __inline__ CUTBoolean cutWriteFilei(const char *file, const int *data,
                                           unsigned count, ...) {
  SDK_WRITE_NUMBERS("%d", 0);
}

static __inline__ CUTBoolean
cutWriteFileui(const char *file, const unsigned *data, unsigned count, ...) {
  SDK_WRITE_NUMBERS("%u", 0);
}

/* Reads a binary PGM or PPM file with that many channels. */
static __inline__ unsigned char *sdkReadImage(const char *name,
                                              unsigned channels,
                                              unsigned *width,
                                              unsigned *height) {
  FILE *file = fopen(name, "rb");
  unsigned head[4], field = 0;
  unsigned char *bytes = NULL;
  if (!file)
    return NULL;
  if (fgetc(file) == 'P')
    while (field < 4) {
      if (fscanf(file, "%u", &head[field]) == 1)
        ++field;
      else if (fgetc(file) != '#' || fscanf(file, "%*[^\n]") == EOF)
        break;
    }
  if (field == 4 && head[0] == (channels == 1 ? 5u : 6u) && head[3] < 256 &&
      fgetc(file) != EOF) {
    const size_t pixels = (size_t)(*width = head[1]) * (*height = head[2]);
    bytes = (unsigned char *)calloc(pixels, channels);
    if (bytes && fread(bytes, channels, pixels, file) != pixels) {
      free(bytes);
      bytes = NULL;
    }
  }
  fclose(file);
  return bytes;
}

/* A pixel has `channels` bytes in the file, and `slots` numbers in memory. */
#define SDK_DEFINE_LOAD(name, Number, channels, slots, white)                  \
  static __inline__ CUTBoolean name(const char *file, Number **data,           \
                                    unsigned *width, unsigned *height) {       \
    unsigned char *bytes = sdkReadImage(file, channels, width, height);        \
    const size_t count = bytes ? (size_t)*width * *height * slots : 0;         \
    size_t i;                                                                  \
    if (bytes && !*data)                                                       \
      *data = (Number *)malloc(count * sizeof **data);                         \
    for (i = 0; *data && i < count; ++i)                                       \
      (*data)[i] =                                                             \
          i % slots < channels                                                 \
              ? bytes[i / slots * channels + i % slots] / (255 / white)        \
              : 0;                                                             \
    free(bytes);                                                               \
    return count && *data ? CUTTrue : CUTFalse;                                \
  }

// for: cutLoadPGMub
SDK_DEFINE_LOAD(cutLoadPGMub, unsigned char, 1, 1, 255)

// for: cutLoadPGMs
SDK_DEFINE_LOAD(cutLoadPGMs, unsigned short, 1, 1, 255)

// for: cutLoadPGMi
SDK_DEFINE_LOAD(cutLoadPGMi, unsigned, 1, 1, 255)

// for: cutLoadPGMf
SDK_DEFINE_LOAD(cutLoadPGMf, float, 1, 1, 1.0f)

// for: cutLoadPPMub
SDK_DEFINE_LOAD(cutLoadPPMub, unsigned char, 3, 3, 255)

// for: cutLoadPPM4ub
SDK_DEFINE_LOAD(cutLoadPPM4ub, unsigned char, 3, 4, 255)

#define SDK_DEFINE_SAVE(name, Number, channels, slots, white)                  \
  static __inline__ CUTBoolean name(const char *file, const Number *data,      \
                                    unsigned width, unsigned height) {         \
    FILE *out = fopen(file, "wb");                                             \
    size_t i;                                                                  \
    if (!out)                                                                  \
      return CUTFalse;                                                         \
    fprintf(out, "P%d\n%u\n%u\n255\n", channels == 1 ? 5 : 6, width, height);  \
    for (i = 0; i < (size_t)width * height * slots; ++i)                       \
      if (i % slots < channels)                                                \
        fputc((int)(data[i] * (255 / white)), out);                            \
    return fclose(out) == 0 ? CUTTrue : CUTFalse;                              \
  }

// for: cutSavePGMub
SDK_DEFINE_SAVE(cutSavePGMub, unsigned char, 1, 1, 255)

// for: cutSavePGMs
SDK_DEFINE_SAVE(cutSavePGMs, unsigned short, 1, 1, 255)

// for: cutSavePGMi
SDK_DEFINE_SAVE(cutSavePGMi, unsigned, 1, 1, 255)

// for: cutSavePGMf
SDK_DEFINE_SAVE(cutSavePGMf, float, 1, 1, 1.0f)

// for: cutSavePPMub
SDK_DEFINE_SAVE(cutSavePPMub, unsigned char, 3, 3, 255)

// for: cutSavePPM4ub
SDK_DEFINE_SAVE(cutSavePPM4ub, unsigned char, 3, 4, 255)

#ifdef __cplusplus
extern "C++" {
static __inline__ bool sdkLoadPGM(const char *file, unsigned char **data,
                                  unsigned *width, unsigned *height) {
  return cutLoadPGMub(file, data, width, height);
}
static __inline__ bool sdkLoadPGM(const char *file, float **data,
                                  unsigned *width, unsigned *height) {
  return cutLoadPGMf(file, data, width, height);
}
}
#endif

#ifdef __cplusplus
extern "C++" {
static __inline__ bool sdkSavePGM(const char *file, const unsigned char *data,
                                  unsigned width, unsigned height) {
  return cutSavePGMub(file, data, width, height);
}
static __inline__ bool sdkSavePGM(const char *file, const float *data,
                                  unsigned width, unsigned height) {
  return cutSavePGMf(file, data, width, height);
}
}
#endif

/* Whether none, or less than that share, of the numbers differ by more. */
#define SDK_COMPARE(epsilon, share)                                            \
  unsigned i, wrong = 0;                                                       \
  for (i = 0; i < count; ++i)                                                  \
    wrong += !(reference[i] == data[i] ||                                      \
               fabs((double)reference[i] - data[i]) <= (epsilon));             \
  return !wrong || wrong < (double)(share) * count ? CUTTrue : CUTFalse

static __inline__ CUTBoolean cutComparef(const float *reference,
                                         const float *data, unsigned count) {
  SDK_COMPARE(0, 0);
}

static __inline__ CUTBoolean cutComparei(const int *reference, const int *data,
                                         unsigned count) {
  SDK_COMPARE(0, 0);
}

static __inline__ CUTBoolean cutCompareub(const unsigned char *reference,
                                          const unsigned char *data,
                                          unsigned count) {
  SDK_COMPARE(0, 0);
}

static __inline__ CUTBoolean cutCompareube(const unsigned char *reference,
                                           const unsigned char *data,
                                           unsigned count, float epsilon) {
  SDK_COMPARE(epsilon, 0);
}

static __inline__ CUTBoolean cutComparefe(const float *reference,
                                          const float *data, unsigned count,
                                          float epsilon) {
  SDK_COMPARE(epsilon, 0);
}

static __inline__ CUTBoolean cutComparefet(const float *reference,
                                           const float *data, unsigned count,
                                           float epsilon, float share) {
  SDK_COMPARE(epsilon, share);
}

#ifdef __cplusplus
extern "C++" {
template <class Number, class Epsilon>
bool compareData(const Number *reference, const Number *data, unsigned count,
                 Epsilon epsilon, float share) {
  SDK_COMPARE(epsilon, share);
}
}
#endif

static __inline__ CUTBoolean cutCompareL2fe(const float *reference,
                                            const float *data, unsigned count,
                                            float epsilon) {
  double error = 0, norm = 0;
  while (count--) {
    error += pow(reference[count] - data[count], 2);
    norm += pow(reference[count], 2);
  }
  return sqrt(error) < epsilon * sqrt(norm) ? CUTTrue : CUTFalse;
}

#define sdkCompareL2fe cutCompareL2fe
