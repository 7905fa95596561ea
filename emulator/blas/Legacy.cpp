// The first API of cuBLAS, which has one handle and one status for the program.

#include "emulator/api/Context.h"
#include <cctype>
#include <cublas.h>
#include <cublas_v2.h>

namespace warptidy::emulator::blas {
namespace {

cublasHandle_t Shared = nullptr;
std::atomic<cublasStatus_t> LastStatus = CUBLAS_STATUS_SUCCESS;

/// Programs do leave out cublasInit.
cublasHandle_t handle() {
  const std::scoped_lock Guard(context().Lock);
  if (!Shared)
    cublasCreate(&Shared);
  return Shared;
}

void note(cublasStatus_t Status) {
  if (Status != CUBLAS_STATUS_SUCCESS)
    LastStatus = Status;
}

/// Another letter gives a value that the routine refuses.
template <class Choice> Choice choose(std::string_view Letters, char Letter) {
  const size_t Index = Letters.find(char(std::toupper(uint8_t(Letter))));
  return Choice(std::min(Index, Letters.size()));
}
auto operation(char Letter) { return choose<cublasOperation_t>("NTC", Letter); }
auto half(char Letter) { return choose<cublasFillMode_t>("LU", Letter); }
// These two types have no third value, so their letters are checked first.
bool isOneOf(std::string_view Letters, char Letter) {
  const bool Is = choose<size_t>(Letters, Letter) < Letters.size();
  note(Is ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE);
  return Is;
}
auto diagonal(char Letter) { return choose<cublasDiagType_t>("NU", Letter); }
auto side(char Letter) { return choose<cublasSideMode_t>("LR", Letter); }

} // namespace
} // namespace warptidy::emulator::blas

using namespace warptidy::emulator;
using namespace warptidy::emulator::blas;

cublasStatus cublasInit() {
  return handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}
cublasStatus cublasShutdown() {
  const std::scoped_lock Guard(context().Lock);
  return cublasDestroy(std::exchange(Shared, nullptr));
}
cublasStatus cublasGetError() {
  return LastStatus.exchange(CUBLAS_STATUS_SUCCESS);
}
cublasStatus cublasSetKernelStream(cudaStream_t Stream) {
  return cublasSetStream(handle(), Stream);
}
cublasStatus cublasAlloc(int Count, int Bytes, void **Out) {
  if (Count <= 0 || Bytes <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(Out, size_t(Count) * Bytes) ? CUBLAS_STATUS_ALLOC_FAILED
                                                : CUBLAS_STATUS_SUCCESS;
}
cublasStatus cublasFree(void *Address) {
  return cudaFree(Address) ? CUBLAS_STATUS_INTERNAL_ERROR
                           : CUBLAS_STATUS_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPTIDY_LEGACY_ROUTINES(U, L, T)                                      \
  int cublasI##L##amax(int N, const T *X, int Step) {                          \
    int Result = 0;                                                            \
    note(cublasI##L##amax(handle(), N, X, Step, &Result));                     \
    return Result;                                                             \
  }                                                                            \
  int cublasI##L##amin(int N, const T *X, int Step) {                          \
    int Result = 0;                                                            \
    note(cublasI##L##amin(handle(), N, X, Step, &Result));                     \
    return Result;                                                             \
  }                                                                            \
  void cublas##U##axpy(int N, T Alpha, const T *X, int StepX, T *Y,            \
                       int StepY) {                                            \
    note(cublas##U##axpy(handle(), N, &Alpha, X, StepX, Y, StepY));            \
  }                                                                            \
  void cublas##U##copy(int N, const T *X, int StepX, T *Y, int StepY) {        \
    note(cublas##U##copy(handle(), N, X, StepX, Y, StepY));                    \
  }                                                                            \
  void cublas##U##scal(int N, T Alpha, T *X, int Step) {                       \
    note(cublas##U##scal(handle(), N, &Alpha, X, Step));                       \
  }                                                                            \
  void cublas##U##swap(int N, T *X, int StepX, T *Y, int StepY) {              \
    note(cublas##U##swap(handle(), N, X, StepX, Y, StepY));                    \
  }                                                                            \
  void cublas##U##gemv(char Op, int M, int N, T Alpha, const T *A, int LeadA,  \
                       const T *X, int StepX, T Beta, T *Y, int StepY) {       \
    note(cublas##U##gemv(handle(), operation(Op), M, N, &Alpha, A, LeadA, X,   \
                         StepX, &Beta, Y, StepY));                             \
  }                                                                            \
  void cublas##U##gemm(char OpA, char OpB, int M, int N, int K, T Alpha,       \
                       const T *A, int LeadA, const T *B, int LeadB, T Beta,   \
                       T *C, int LeadC) {                                      \
    note(cublas##U##gemm(handle(), operation(OpA), operation(OpB), M, N, K,    \
                         &Alpha, A, LeadA, B, LeadB, &Beta, C, LeadC));        \
  }                                                                            \
  void cublas##U##syrk(char Half, char Op, int N, int K, T Alpha, const T *A,  \
                       int LeadA, T Beta, T *C, int LeadC) {                   \
    note(cublas##U##syrk(handle(), half(Half), operation(Op), N, K, &Alpha, A, \
                         LeadA, &Beta, C, LeadC));                             \
  }                                                                            \
  void cublas##U##trsm(char Side, char Half, char Op, char Diagonal, int M,    \
                       int N, T Alpha, const T *A, int LeadA, T *B,            \
                       int LeadB) {                                            \
    if (isOneOf("LR", Side) && isOneOf("NU", Diagonal))                        \
      note(cublas##U##trsm(handle(), side(Side), half(Half), operation(Op),    \
                           diagonal(Diagonal), M, N, &Alpha, A, LeadA, B,      \
                           LeadB));                                            \
  }
#define WARPTIDY_LEGACY_REAL(U, L, T)                                          \
  WARPTIDY_LEGACY_ROUTINES(U, L, T)                                            \
  T cublas##U##asum(int N, const T *X, int Step) {                             \
    T Result = 0;                                                              \
    note(cublas##U##asum(handle(), N, X, Step, &Result));                      \
    return Result;                                                             \
  }                                                                            \
  T cublas##U##nrm2(int N, const T *X, int Step) {                             \
    T Result = 0;                                                              \
    note(cublas##U##nrm2(handle(), N, X, Step, &Result));                      \
    return Result;                                                             \
  }                                                                            \
  T cublas##U##dot(int N, const T *X, int StepX, const T *Y, int StepY) {      \
    T Result = 0;                                                              \
    note(cublas##U##dot(handle(), N, X, StepX, Y, StepY, &Result));            \
    return Result;                                                             \
  }                                                                            \
  void cublas##U##ger(int M, int N, T Alpha, const T *X, int StepX,            \
                      const T *Y, int StepY, T *A, int LeadA) {                \
    note(                                                                      \
        cublas##U##ger(handle(), M, N, &Alpha, X, StepX, Y, StepY, A, LeadA)); \
  }
// NOLINTEND(bugprone-macro-parentheses)
WARPTIDY_LEGACY_REAL(S, s, float)
WARPTIDY_LEGACY_REAL(D, d, double)
WARPTIDY_LEGACY_ROUTINES(C, c, cuComplex)
WARPTIDY_LEGACY_ROUTINES(Z, z, cuDoubleComplex)
