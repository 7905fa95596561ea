// The routines of cuBLAS on a matrix and vectors.

#include "emulator/blas/Call.h"

namespace warptidy::emulator::blas {
namespace {

template <class T>
void gemv(Call &With, cublasOperation_t Op, int M, int N, const T *Alpha,
          const T *A, int LeadA, const T *X, int StepX, const T *Beta, T *Y,
          int StepY) {
  const char How = letterOf(Op);
  requireMatrix(M, N, LeadA);
  require(StepX && StepY);
  if (!M || !N)
    return;
  const T Factor = With.scalar("alpha", Alpha),
          Kept = With.scalar("beta", Beta);
  if (!isZero(Factor)) {
    With.matrix("A", A, M, N, LeadA, Use::Read);
    With.vector("x", X, How == 'N' ? N : M, StepX, Use::Read);
  }
  With.vector("y", Y, How == 'N' ? M : N, StepY, useOfResult(Kept));
  callBlas(named<T>("gemv"), How, M, N, Factor, A, LeadA, X, StepX, Kept, Y,
           StepY);
}

template <class T>
void symv(Call &With, cublasFillMode_t Half, int N, const T *Alpha, const T *A,
          int LeadA, const T *X, int StepX, const T *Beta, T *Y, int StepY) {
  const char Where = letterOf(Half);
  requireMatrix(N, N, LeadA);
  require(StepX && StepY);
  const T Factor = With.scalar("alpha", Alpha),
          Kept = With.scalar("beta", Beta);
  if (!isZero(Factor)) {
    With.triangle("A", A, N, LeadA, Half, Use::Read);
    With.vector("x", X, N, StepX, Use::Read);
  }
  With.vector("y", Y, N, StepY, useOfResult(Kept));
  callBlas(named<T>("symv"), Where, N, Factor, A, LeadA, X, StepX, Kept, Y,
           StepY);
}

template <class T>
void ger(Call &With, const char *Routine, int M, int N, const T *Alpha,
         const T *X, int StepX, const T *Y, int StepY, T *A, int LeadA) {
  requireMatrix(M, N, LeadA);
  require(StepX && StepY);
  if (!M || !N)
    return;
  const T Factor = With.scalar("alpha", Alpha);
  With.vector("x", X, M, StepX, Use::Read);
  With.vector("y", Y, N, StepY, Use::Read);
  With.matrix("A", A, M, N, LeadA, Use::ReadAndWrite);
  callBlas(named<T>(Routine), M, N, Factor, X, StepX, Y, StepY, A, LeadA);
}

template <class T>
void syr(Call &With, cublasFillMode_t Half, int N, const T *Alpha, const T *X,
         int StepX, T *A, int LeadA) {
  const char Where = letterOf(Half);
  requireMatrix(N, N, LeadA);
  require(StepX);
  const T Factor = With.scalar("alpha", Alpha);
  With.vector("x", X, N, StepX, Use::Read);
  With.triangle("A", A, N, LeadA, Half, Use::ReadAndWrite);
  callBlas(named<T>("syr"), Where, N, Factor, X, StepX, A, LeadA);
}

/// Multiplies by a triangular matrix, or solves with one.
template <class T>
void triangular(Call &With, const char *Routine, cublasFillMode_t Half,
                cublasOperation_t Op, cublasDiagType_t Diagonal, int N,
                const T *A, int LeadA, T *X, int StepX) {
  const char Where = letterOf(Half), How = letterOf(Op),
             Unit = letterOf(Diagonal);
  requireMatrix(N, N, LeadA);
  require(StepX);
  With.triangle("A", A, N, LeadA, Half, Use::Read, Diagonal);
  With.vector("x", X, N, StepX, Use::ReadAndWrite);
  callBlas(named<T>(Routine), Where, How, Unit, N, A, LeadA, X, StepX);
}

} // namespace
} // namespace warptidy::emulator::blas

using namespace warptidy::emulator::blas;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPTIDY_MIXED_ROUTINES(U, T)                                          \
  cublasStatus_t cublas##U##gemv(cublasHandle_t Handle, cublasOperation_t Op,  \
                                 int M, int N, const T *Alpha, const T *A,     \
                                 int LeadA, const T *X, int StepX,             \
                                 const T *Beta, T *Y, int StepY) {             \
    return run(__func__, Handle, [&](Call &With) {                             \
      gemv(With, Op, M, N, Alpha, A, LeadA, X, StepX, Beta, Y, StepY);         \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##U##trsv(cublasHandle_t Handle, cublasFillMode_t Half, \
                                 cublasOperation_t Op,                         \
                                 cublasDiagType_t Diagonal, int N, const T *A, \
                                 int LeadA, T *X, int StepX) {                 \
    return run(__func__, Handle, [&](Call &With) {                             \
      triangular(With, "trsv", Half, Op, Diagonal, N, A, LeadA, X, StepX);     \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##U##trmv(cublasHandle_t Handle, cublasFillMode_t Half, \
                                 cublasOperation_t Op,                         \
                                 cublasDiagType_t Diagonal, int N, const T *A, \
                                 int LeadA, T *X, int StepX) {                 \
    return run(__func__, Handle, [&](Call &With) {                             \
      triangular(With, "trmv", Half, Op, Diagonal, N, A, LeadA, X, StepX);     \
    });                                                                        \
  }
#define WARPTIDY_GER(U, Name, T)                                               \
  cublasStatus_t cublas##U##Name(cublasHandle_t Handle, int M, int N,          \
                                 const T *Alpha, const T *X, int StepX,        \
                                 const T *Y, int StepY, T *A, int LeadA) {     \
    return run(__func__, Handle, [&](Call &With) {                             \
      ger(With, #Name, M, N, Alpha, X, StepX, Y, StepY, A, LeadA);             \
    });                                                                        \
  }
#define WARPTIDY_MIXED_REAL(U, T)                                              \
  WARPTIDY_MIXED_ROUTINES(U, T)                                                \
  WARPTIDY_GER(U, ger, T)                                                      \
  cublasStatus_t cublas##U##symv(cublasHandle_t Handle, cublasFillMode_t Half, \
                                 int N, const T *Alpha, const T *A, int LeadA, \
                                 const T *X, int StepX, const T *Beta, T *Y,   \
                                 int StepY) {                                  \
    return run(__func__, Handle, [&](Call &With) {                             \
      symv(With, Half, N, Alpha, A, LeadA, X, StepX, Beta, Y, StepY);          \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##U##syr(cublasHandle_t Handle, cublasFillMode_t Half,  \
                                int N, const T *Alpha, const T *X, int StepX,  \
                                T *A, int LeadA) {                             \
    return run(__func__, Handle, [&](Call &With) {                             \
      syr(With, Half, N, Alpha, X, StepX, A, LeadA);                           \
    });                                                                        \
  }
#define WARPTIDY_MIXED_COMPLEX(U, T)                                           \
  WARPTIDY_MIXED_ROUTINES(U, T)                                                \
  WARPTIDY_GER(U, geru, T)                                                     \
  WARPTIDY_GER(U, gerc, T)
// NOLINTEND(bugprone-macro-parentheses)
WARPTIDY_MIXED_REAL(S, float)
WARPTIDY_MIXED_REAL(D, double)
WARPTIDY_MIXED_COMPLEX(C, cuComplex)
WARPTIDY_MIXED_COMPLEX(Z, cuDoubleComplex)
