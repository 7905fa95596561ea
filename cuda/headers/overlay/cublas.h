// The commonest functions of the first cuBLAS API, which has no handle and
// reports a routine's status through cublasGetError.
#pragma once
#include <cublas_api.h>
#include <cuda_runtime.h>

typedef cublasStatus_t cublasStatus;

#define __WARPTIDY_ROUTINES(__X, __x, __T)                                     \
  int cublasI##__x##amax(int, const __T *, int);                               \
  int cublasI##__x##amin(int, const __T *, int);                               \
  void cublas##__X##axpy(int, __T, const __T *, int, __T *, int);              \
  void cublas##__X##copy(int, const __T *, int, __T *, int);                   \
  void cublas##__X##scal(int, __T, __T *, int);                                \
  void cublas##__X##swap(int, __T *, int, __T *, int);                         \
  void cublas##__X##gemv(char, int, int, __T, const __T *, int, const __T *,   \
                         int, __T, __T *, int);                                \
  void cublas##__X##gemm(char, char, int, int, int, __T, const __T *, int,     \
                         const __T *, int, __T, __T *, int);                   \
  void cublas##__X##syrk(char, char, int, int, __T, const __T *, int, __T,     \
                         __T *, int);                                          \
  void cublas##__X##trsm(char, char, char, char, int, int, __T, const __T *,   \
                         int, __T *, int);
#define __WARPTIDY_REAL_ROUTINES(__X, __x, __T)                                \
  __WARPTIDY_ROUTINES(__X, __x, __T)                                           \
  __T cublas##__X##asum(int, const __T *, int);                                \
  __T cublas##__X##nrm2(int, const __T *, int);                                \
  __T cublas##__X##dot(int, const __T *, int, const __T *, int);               \
  void cublas##__X##ger(int, int, __T, const __T *, int, const __T *, int,     \
                        __T *, int);

extern "C" {
cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasGetError(void);
cublasStatus cublasAlloc(int, int, void **);
cublasStatus cublasFree(void *);
cublasStatus cublasSetKernelStream(cudaStream_t);
__WARPTIDY_REAL_ROUTINES(S, s, float)
__WARPTIDY_REAL_ROUTINES(D, d, double)
__WARPTIDY_ROUTINES(C, c, cuComplex)
__WARPTIDY_ROUTINES(Z, z, cuDoubleComplex)
}
#undef __WARPTIDY_REAL_ROUTINES
#undef __WARPTIDY_ROUTINES
