// The types and the commonest dense factorisations of cuSOLVER.
// Values are those of CUDA 13.
#pragma once
#include <cublas_v2.h>

typedef struct cusolverDnContext *cusolverDnHandle_t;

typedef enum {
  CUSOLVER_STATUS_SUCCESS,
  CUSOLVER_STATUS_NOT_INITIALIZED,
  CUSOLVER_STATUS_ALLOC_FAILED,
  CUSOLVER_STATUS_INVALID_VALUE,
  CUSOLVER_STATUS_ARCH_MISMATCH,
  CUSOLVER_STATUS_MAPPING_ERROR,
  CUSOLVER_STATUS_EXECUTION_FAILED,
  CUSOLVER_STATUS_INTERNAL_ERROR,
  CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
  CUSOLVER_STATUS_NOT_SUPPORTED,
  CUSOLVER_STATUS_ZERO_PIVOT,
  CUSOLVER_STATUS_INVALID_LICENSE
} cusolverStatus_t;

typedef enum {
  CUSOLVER_EIG_MODE_NOVECTOR,
  CUSOLVER_EIG_MODE_VECTOR
} cusolverEigMode_t;

#define __WARPTIDY_ROUTINES(__X, __T)                                          \
  cusolverStatus_t cusolverDn##__X##potrf_bufferSize(                          \
      cusolverDnHandle_t, cublasFillMode_t, int, __T *, int, int *);           \
  cusolverStatus_t cusolverDn##__X##potrf(cusolverDnHandle_t,                  \
                                          cublasFillMode_t, int, __T *, int,   \
                                          __T *, int, int *);                  \
  cusolverStatus_t cusolverDn##__X##potrs(                                     \
      cusolverDnHandle_t, cublasFillMode_t, int, int, const __T *, int, __T *, \
      int, int *);                                                             \
  cusolverStatus_t cusolverDn##__X##getrf_bufferSize(cusolverDnHandle_t, int,  \
                                                     int, __T *, int, int *);  \
  cusolverStatus_t cusolverDn##__X##getrf(cusolverDnHandle_t, int, int, __T *, \
                                          int, __T *, int *, int *);           \
  cusolverStatus_t cusolverDn##__X##getrs(                                     \
      cusolverDnHandle_t, cublasOperation_t, int, int, const __T *, int,       \
      const int *, __T *, int, int *);                                         \
  cusolverStatus_t cusolverDn##__X##geqrf_bufferSize(cusolverDnHandle_t, int,  \
                                                     int, __T *, int, int *);  \
  cusolverStatus_t cusolverDn##__X##geqrf(cusolverDnHandle_t, int, int, __T *, \
                                          int, __T *, __T *, int, int *);

extern "C" {
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t, cudaStream_t);
__WARPTIDY_ROUTINES(S, float)
__WARPTIDY_ROUTINES(D, double)
__WARPTIDY_ROUTINES(C, cuComplex)
__WARPTIDY_ROUTINES(Z, cuDoubleComplex)
}
#undef __WARPTIDY_ROUTINES
