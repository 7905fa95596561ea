// The commonest functions of the cuBLAS API that takes a handle.
// They have C++ linkage, so cublas.h may declare the same names.
#pragma once
#include <cublas_api.h>

cublasStatus_t cublasCreate(cublasHandle_t *);
cublasStatus_t cublasDestroy(cublasHandle_t);
cublasStatus_t cublasGetVersion(cublasHandle_t, int *);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
cublasStatus_t cublasGetStream(cublasHandle_t, cudaStream_t *);
cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
cublasStatus_t cublasSetWorkspace(cublasHandle_t, void *, size_t);

#define __WARPTIDY_PRODUCTS(__X, __T)                                          \
  cublasStatus_t cublas##__X##gemm(cublasHandle_t, cublasOperation_t,          \
                                   cublasOperation_t, int, int, int,           \
                                   const __T *, const __T *, int, const __T *, \
                                   int, const __T *, __T *, int);              \
  cublasStatus_t cublas##__X##gemmBatched(                                     \
      cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,     \
      const __T *, const __T *const *, int, const __T *const *, int,           \
      const __T *, __T *const *, int, int);                                    \
  cublasStatus_t cublas##__X##gemmStridedBatched(                              \
      cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,     \
      const __T *, const __T *, int, long long, const __T *, int, long long,   \
      const __T *, __T *, int, long long, int);
#define __WARPTIDY_ROUTINES(__X, __x, __T)                                     \
  __WARPTIDY_PRODUCTS(__X, __T)                                                \
  cublasStatus_t cublasI##__x##amax(cublasHandle_t, int, const __T *, int,     \
                                    int *);                                    \
  cublasStatus_t cublasI##__x##amin(cublasHandle_t, int, const __T *, int,     \
                                    int *);                                    \
  cublasStatus_t cublas##__X##axpy(cublasHandle_t, int, const __T *,           \
                                   const __T *, int, __T *, int);              \
  cublasStatus_t cublas##__X##copy(cublasHandle_t, int, const __T *, int,      \
                                   __T *, int);                                \
  cublasStatus_t cublas##__X##scal(cublasHandle_t, int, const __T *, __T *,    \
                                   int);                                       \
  cublasStatus_t cublas##__X##swap(cublasHandle_t, int, __T *, int, __T *,     \
                                   int);                                       \
  cublasStatus_t cublas##__X##gemv(cublasHandle_t, cublasOperation_t, int,     \
                                   int, const __T *, const __T *, int,         \
                                   const __T *, int, const __T *, __T *, int); \
  cublasStatus_t cublas##__X##geam(cublasHandle_t, cublasOperation_t,          \
                                   cublasOperation_t, int, int, const __T *,   \
                                   const __T *, int, const __T *, const __T *, \
                                   int, __T *, int);                           \
  cublasStatus_t cublas##__X##syrk(cublasHandle_t, cublasFillMode_t,           \
                                   cublasOperation_t, int, int, const __T *,   \
                                   const __T *, int, const __T *, __T *, int); \
  cublasStatus_t cublas##__X##trsm(                                            \
      cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t,   \
      cublasDiagType_t, int, int, const __T *, const __T *, int, __T *, int);  \
  cublasStatus_t cublas##__X##trsmBatched(                                     \
      cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t,   \
      cublasDiagType_t, int, int, const __T *, const __T *const *, int,        \
      __T *const *, int, int);                                                 \
  cublasStatus_t cublas##__X##getrfBatched(cublasHandle_t, int, __T *const *,  \
                                           int, int *, int *, int);
#define __WARPTIDY_REAL_ROUTINES(__X, __x, __T)                                \
  __WARPTIDY_ROUTINES(__X, __x, __T)                                           \
  cublasStatus_t cublas##__X##asum(cublasHandle_t, int, const __T *, int,      \
                                   __T *);                                     \
  cublasStatus_t cublas##__X##nrm2(cublasHandle_t, int, const __T *, int,      \
                                   __T *);                                     \
  cublasStatus_t cublas##__X##dot(cublasHandle_t, int, const __T *, int,       \
                                  const __T *, int, __T *);                    \
  cublasStatus_t cublas##__X##ger(cublasHandle_t, int, int, const __T *,       \
                                  const __T *, int, const __T *, int, __T *,   \
                                  int);
__WARPTIDY_REAL_ROUTINES(S, s, float)
__WARPTIDY_REAL_ROUTINES(D, d, double)
__WARPTIDY_ROUTINES(C, c, cuComplex)
__WARPTIDY_ROUTINES(Z, z, cuDoubleComplex)
__WARPTIDY_PRODUCTS(H, __half)
#undef __WARPTIDY_REAL_ROUTINES
#undef __WARPTIDY_ROUTINES
#undef __WARPTIDY_PRODUCTS

// Before CUDA 11 the precision of the sums was a cudaDataType.
#define __WARPTIDY_MIXED_PRODUCTS(__Precision)                                 \
  cublasStatus_t cublasGemmEx(                                                 \
      cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,     \
      const void *, const void *, cudaDataType, int, const void *,             \
      cudaDataType, int, const void *, void *, cudaDataType, int, __Precision, \
      cublasGemmAlgo_t);                                                       \
  cublasStatus_t cublasGemmBatchedEx(                                          \
      cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,     \
      const void *, const void *const *, cudaDataType, int,                    \
      const void *const *, cudaDataType, int, const void *, void *const *,     \
      cudaDataType, int, int, __Precision, cublasGemmAlgo_t);                  \
  cublasStatus_t cublasGemmStridedBatchedEx(                                   \
      cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,     \
      const void *, const void *, cudaDataType, int, long long, const void *,  \
      cudaDataType, int, long long, const void *, void *, cudaDataType, int,   \
      long long, int, __Precision, cublasGemmAlgo_t);
__WARPTIDY_MIXED_PRODUCTS(cublasComputeType_t)
__WARPTIDY_MIXED_PRODUCTS(cudaDataType)
#undef __WARPTIDY_MIXED_PRODUCTS
