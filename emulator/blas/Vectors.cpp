// The routines of cuBLAS on vectors. With no elements, they do nothing.

#include "emulator/blas/Call.h"

namespace warptidy::emulator::blas {
namespace {

template <class T>
void axpy(Call &With, int N, const T *Alpha, const T *X, int StepX, T *Y,
          int StepY) {
  if (N <= 0)
    return;
  const T Factor = With.scalar("alpha", Alpha);
  With.vector("x", X, N, StepX, Use::Read);
  With.vector("y", Y, N, StepY, Use::ReadAndWrite);
  callBlas(named<T>("axpy"), N, Factor, X, StepX, Y, StepY);
}

template <class T>
void copy(Call &With, int N, const T *X, int StepX, T *Y, int StepY) {
  if (N <= 0)
    return;
  With.vector("x", X, N, StepX, Use::Read);
  With.vector("y", Y, N, StepY, Use::Write);
  callBlas(named<T>("copy"), N, X, StepX, Y, StepY);
}

/// For the routines that change both vectors.
template <class T, class... Types>
void mix(Call &With, const char *Routine, int N, T *X, int StepX, T *Y,
         int StepY, Types... Rest) {
  if (N <= 0)
    return;
  With.vector("x", X, N, StepX, Use::ReadAndWrite);
  With.vector("y", Y, N, StepY, Use::ReadAndWrite);
  callBlas(named<T>(Routine), N, X, StepX, Y, StepY, Rest...);
}

template <class T, class Factor>
void scale(Call &With, const std::string &Routine, int N, const Factor *Alpha,
           T *X, int Step) {
  if (N <= 0 || Step <= 0)
    return;
  const Factor By = With.scalar("alpha", Alpha);
  With.vector("x", X, N, Step, Use::ReadAndWrite);
  callBlas(Routine, N, By, X, Step);
}

template <class T, class Real>
void norm(Call &With, const char *Routine, int N, const T *X, int Step,
          Real *Result) {
  if (N <= 0 || Step <= 0)
    return With.result(Result, Real());
  With.vector("x", X, N, Step, Use::Read);
  With.result(Result,
              callBlas<Real>(IsComplex<T> ? Letter<Real> + named<T>(Routine)
                                          : named<T>(Routine),
                             N, X, Step));
}

/// Fortran returns a complex number as C returns a pair of reals.
template <class T>
void dot(Call &With, const char *Routine, int N, const T *X, int StepX,
         const T *Y, int StepY, T *Result) {
  if (N <= 0)
    return With.result(Result, T());
  With.vector("x", X, N, StepX, Use::Read);
  With.vector("y", Y, N, StepY, Use::Read);
  With.result(Result, callBlas<T>(named<T>(Routine), N, X, StepX, Y, StepY));
}

/// The first such position, counted from 1. BLAS has only the largest.
template <class T, class Order>
void extreme(Call &With, Order Beats, int N, const T *X, int Step,
             int *Result) {
  if (N <= 0 || Step <= 0)
    return With.result(Result, 0);
  With.vector("x", X, N, Step, Use::Read);
  int64_t Best = 0;
  for (int64_t I = 1; I < N; ++I)
    if (Beats(magnitude(X[I * Step]), magnitude(X[Best * Step])))
      Best = I;
  With.result(Result, int(Best + 1));
}

} // namespace
} // namespace warptidy::emulator::blas

using namespace warptidy::emulator::blas;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPTIDY_VECTOR_ROUTINES(U, L, T, Norm, Real)                          \
  cublasStatus_t cublas##U##axpy(cublasHandle_t Handle, int N, const T *Alpha, \
                                 const T *X, int StepX, T *Y, int StepY) {     \
    return run(__func__, Handle,                                               \
               [&](Call &With) { axpy(With, N, Alpha, X, StepX, Y, StepY); }); \
  }                                                                            \
  cublasStatus_t cublas##U##copy(cublasHandle_t Handle, int N, const T *X,     \
                                 int StepX, T *Y, int StepY) {                 \
    return run(__func__, Handle,                                               \
               [&](Call &With) { copy(With, N, X, StepX, Y, StepY); });        \
  }                                                                            \
  cublasStatus_t cublas##U##swap(cublasHandle_t Handle, int N, T *X,           \
                                 int StepX, T *Y, int StepY) {                 \
    return run(__func__, Handle,                                               \
               [&](Call &With) { mix(With, "swap", N, X, StepX, Y, StepY); }); \
  }                                                                            \
  cublasStatus_t cublas##U##scal(cublasHandle_t Handle, int N, const T *Alpha, \
                                 T *X, int Step) {                             \
    return run(__func__, Handle, [&](Call &With) {                             \
      scale(With, #L "scal", N, Alpha, X, Step);                               \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublasI##L##amax(cublasHandle_t Handle, int N, const T *X,    \
                                  int Step, int *Result) {                     \
    return run(__func__, Handle, [&](Call &With) {                             \
      extreme(With, std::greater(), N, X, Step, Result);                       \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublasI##L##amin(cublasHandle_t Handle, int N, const T *X,    \
                                  int Step, int *Result) {                     \
    return run(__func__, Handle, [&](Call &With) {                             \
      extreme(With, std::less(), N, X, Step, Result);                          \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##Norm##asum(cublasHandle_t Handle, int N, const T *X,  \
                                    int Step, Real *Result) {                  \
    return run(__func__, Handle,                                               \
               [&](Call &With) { norm(With, "asum", N, X, Step, Result); });   \
  }                                                                            \
  cublasStatus_t cublas##Norm##nrm2(cublasHandle_t Handle, int N, const T *X,  \
                                    int Step, Real *Result) {                  \
    return run(__func__, Handle,                                               \
               [&](Call &With) { norm(With, "nrm2", N, X, Step, Result); });   \
  }
#define WARPTIDY_DOT(U, Name, T)                                               \
  cublasStatus_t cublas##U##Name(cublasHandle_t Handle, int N, const T *X,     \
                                 int StepX, const T *Y, int StepY,             \
                                 T *Result) {                                  \
    return run(__func__, Handle, [&](Call &With) {                             \
      dot(With, #Name, N, X, StepX, Y, StepY, Result);                         \
    });                                                                        \
  }
#define WARPTIDY_VECTOR_REAL(U, L, T)                                          \
  WARPTIDY_VECTOR_ROUTINES(U, L, T, U, T)                                      \
  WARPTIDY_DOT(U, dot, T)                                                      \
  cublasStatus_t cublas##U##rot(cublasHandle_t Handle, int N, T *X, int StepX, \
                                T *Y, int StepY, const T *Cosine,              \
                                const T *Sine) {                               \
    return run(__func__, Handle, [&](Call &With) {                             \
      mix(With, "rot", N, X, StepX, Y, StepY, With.scalar("c", Cosine),        \
          With.scalar("s", Sine));                                             \
    });                                                                        \
  }
#define WARPTIDY_VECTOR_COMPLEX(U, L, T, Norm, R, Real)                        \
  WARPTIDY_VECTOR_ROUTINES(U, L, T, Norm, Real)                                \
  WARPTIDY_DOT(U, dotu, T)                                                     \
  WARPTIDY_DOT(U, dotc, T)                                                     \
  cublasStatus_t cublas##U##R##scal(cublasHandle_t Handle, int N,              \
                                    const Real *Alpha, T *X, int Step) {       \
    return run(__func__, Handle, [&](Call &With) {                             \
      scale(With, #L#R "scal", N, Alpha, X, Step);                             \
    });                                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
WARPTIDY_VECTOR_REAL(S, s, float)
WARPTIDY_VECTOR_REAL(D, d, double)
WARPTIDY_VECTOR_COMPLEX(C, c, cuComplex, Sc, s, float)
WARPTIDY_VECTOR_COMPLEX(Z, z, cuDoubleComplex, Dz, d, double)
