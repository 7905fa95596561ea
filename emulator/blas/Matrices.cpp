// The routines of cuBLAS on matrices, but for the general products.

#include "emulator/blas/Call.h"
#include <algorithm>

namespace warptidy::emulator::blas {
namespace {

template <class T>
void syrk(Call &With, cublasFillMode_t Half, cublasOperation_t Op, int N, int K,
          const T *Alpha, const T *A, int LeadA, const T *Beta, T *C,
          int LeadC) {
  const char Where = letterOf(Half), How = letterOf(Op) == 'N' ? 'N' : 'T';
  const auto [Rows, Columns] = How == 'N' ? std::pair(N, K) : std::pair(K, N);
  requireMatrix(Rows, Columns, LeadA);
  requireMatrix(N, N, LeadC);
  const T Factor = With.scalar("alpha", Alpha),
          Kept = With.scalar("beta", Beta);
  if (!isZero(Factor))
    With.matrix("A", A, Rows, Columns, LeadA, Use::Read);
  With.triangle("C", C, N, LeadC, Half, useOfResult(Kept));
  callBlas(named<T>("syrk"), Where, How, N, K, Factor, A, LeadA, Kept, C,
           LeadC);
}

template <class T>
void symm(Call &With, cublasSideMode_t Side, cublasFillMode_t Half, int M,
          int N, const T *Alpha, const T *A, int LeadA, const T *B, int LeadB,
          const T *Beta, T *C, int LeadC) {
  const char Hand = letterOf(Side), Where = letterOf(Half);
  const int Order = Hand == 'L' ? M : N;
  requireMatrix(Order, Order, LeadA);
  requireMatrix(M, N, std::min(LeadB, LeadC));
  if (!M || !N)
    return;
  const T Factor = With.scalar("alpha", Alpha),
          Kept = With.scalar("beta", Beta);
  if (!isZero(Factor)) {
    With.triangle("A", A, Order, LeadA, Half, Use::Read);
    With.matrix("B", B, M, N, LeadB, Use::Read);
  }
  With.matrix("C", C, M, N, LeadC, useOfResult(Kept));
  callBlas(named<T>("symm"), Hand, Where, M, N, Factor, A, LeadA, B, LeadB,
           Kept, C, LeadC);
}

template <class T>
void trsm(Call &With, cublasSideMode_t Side, cublasFillMode_t Half,
          cublasOperation_t Op, cublasDiagType_t Diagonal, int M, int N,
          const T *Alpha, const T *A, int LeadA, T *B, int LeadB) {
  const char Hand = letterOf(Side), Where = letterOf(Half), How = letterOf(Op),
             Unit = letterOf(Diagonal);
  const int Order = Hand == 'L' ? M : N;
  requireMatrix(Order, Order, LeadA);
  requireMatrix(M, N, LeadB);
  if (!M || !N)
    return;
  const T Factor = With.scalar("alpha", Alpha);
  if (!isZero(Factor))
    With.triangle("A", A, Order, LeadA, Half, Use::Read, Diagonal);
  With.matrix("B", B, M, N, LeadB, useOfResult(Factor));
  callBlas(named<T>("trsm"), Hand, Where, How, Unit, M, N, Factor, A, LeadA, B,
           LeadB);
}

template <class T>
void trsmBatched(Call &With, cublasSideMode_t Side, cublasFillMode_t Half,
                 cublasOperation_t Op, cublasDiagType_t Diagonal, int M, int N,
                 const T *Alpha, const T *const *A, int LeadA, T *const *B,
                 int LeadB, int Count) {
  require(Count >= 0);
  With.vector("A", A, Count, 1, Use::Read);
  With.vector("B", B, Count, 1, Use::Read);
  for (int I = 0; I < Count; ++I)
    trsm(With, Side, Half, Op, Diagonal, M, N, Alpha, A[I], LeadA, B[I], LeadB);
}

/// One of the two terms of geam, which BLAS lacks.
template <class T> struct Term {
  Term(Call &With, const char *Name, cublasOperation_t Op, int M, int N,
       T Factor, const T *First, int Leading)
      : How(letterOf(Op)), Factor(Factor), First(First), Leading(Leading) {
    if (How != 'N')
      std::swap(M, N);
    requireMatrix(M, N, Leading);
    if (!isZero(Factor))
      With.matrix(Name, First, M, N, Leading, Use::Read);
  }
  /// The result may take its place only if each element stays where it is.
  bool allows(const T *Result, int LeadResult) const {
    return First != Result || (How == 'N' && Leading == LeadResult);
  }
  auto at(int64_t Row, int64_t Column) const {
    if (isZero(Factor))
      return number(T());
    auto Value = number(How == 'N' ? First[Column * Leading + Row]
                                   : First[Row * Leading + Column]);
    if constexpr (IsComplex<T>)
      Value = How == 'C' ? std::conj(Value) : Value;
    return number(Factor) * Value;
  }

  char How;
  T Factor;
  const T *First;
  int Leading;
};

template <class T>
void geam(Call &With, cublasOperation_t OpA, cublasOperation_t OpB, int M,
          int N, const T *Alpha, const T *A, int LeadA, const T *Beta,
          const T *B, int LeadB, T *C, int LeadC) {
  requireMatrix(M, N, LeadC);
  const Term<T> Left(With, "A", OpA, M, N, With.scalar("alpha", Alpha), A,
                     LeadA);
  const Term<T> Right(With, "B", OpB, M, N, With.scalar("beta", Beta), B,
                      LeadB);
  require(Left.allows(C, LeadC) && Right.allows(C, LeadC));
  With.matrix("C", C, M, N, LeadC, Use::Write);
  for (int64_t Column = 0; Column < N; ++Column)
    for (int Row = 0; Row < M; ++Row)
      C[Column * LeadC + Row] =
          element<T>(Left.at(Row, Column) + Right.at(Row, Column));
}

/// Replaces \p A by its LU factors, with row exchanges if there are \p Pivots.
/// Gives the position of the first zero on the diagonal, from 1; or 0.
template <class T> int factorise(int N, T *A, int LeadA, int *Pivots) {
  int Singular = 0;
  for (int K = 0; K < N; ++K) {
    T *Column = A + int64_t(K) * LeadA;
    if (Pivots) {
      const int Best =
          std::ranges::max_element(Column + K, Column + N, {}, magnitude<T>) -
          Column;
      Pivots[K] = Best + 1;
      if (Best != K)
        callBlas(named<T>("swap"), N, A + K, LeadA, A + Best, LeadA);
    }
    if (isZero(Column[K])) {
      Singular = Singular ? Singular : K + 1;
      continue;
    }
    for (int Row = K + 1; Row < N; ++Row)
      Column[Row] = element<T>(number(Column[Row]) / number(Column[K]));
    if (const int Rest = N - K - 1)
      callBlas(named<T>(IsComplex<T> ? "geru" : "ger"), Rest, Rest,
               element<T>(-1), Column + K + 1, 1, Column + LeadA + K, LeadA,
               Column + LeadA + K + 1, LeadA);
  }
  return Singular;
}

template <class T>
void getrfBatched(Call &With, int N, T *const *A, int LeadA, int *Pivots,
                  int *Outcomes, int Count) {
  requireMatrix(N, Count, LeadA);
  With.vector("A", A, Count, 1, Use::Read);
  With.vector("info", Outcomes, Count, 1, Use::Write);
  if (Pivots)
    With.matrix("pivots", Pivots, N, Count, N, Use::Write);
  for (int64_t I = 0; I < Count; ++I) {
    With.matrix("A", A[I], N, N, LeadA, Use::ReadAndWrite);
    Outcomes[I] = factorise(N, A[I], LeadA, Pivots ? Pivots + I * N : nullptr);
  }
}

} // namespace
} // namespace warptidy::emulator::blas

using namespace warptidy::emulator::blas;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPTIDY_MATRIX_ROUTINES(U, T)                                         \
  cublasStatus_t cublas##U##syrk(cublasHandle_t Handle, cublasFillMode_t Half, \
                                 cublasOperation_t Op, int N, int K,           \
                                 const T *Alpha, const T *A, int LeadA,        \
                                 const T *Beta, T *C, int LeadC) {             \
    return run(__func__, Handle, [&](Call &With) {                             \
      syrk(With, Half, Op, N, K, Alpha, A, LeadA, Beta, C, LeadC);             \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##U##symm(                                              \
      cublasHandle_t Handle, cublasSideMode_t Side, cublasFillMode_t Half,     \
      int M, int N, const T *Alpha, const T *A, int LeadA, const T *B,         \
      int LeadB, const T *Beta, T *C, int LeadC) {                             \
    return run(__func__, Handle, [&](Call &With) {                             \
      symm(With, Side, Half, M, N, Alpha, A, LeadA, B, LeadB, Beta, C, LeadC); \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##U##trsm(                                              \
      cublasHandle_t Handle, cublasSideMode_t Side, cublasFillMode_t Half,     \
      cublasOperation_t Op, cublasDiagType_t Diagonal, int M, int N,           \
      const T *Alpha, const T *A, int LeadA, T *B, int LeadB) {                \
    return run(__func__, Handle, [&](Call &With) {                             \
      trsm(With, Side, Half, Op, Diagonal, M, N, Alpha, A, LeadA, B, LeadB);   \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##U##trsmBatched(                                       \
      cublasHandle_t Handle, cublasSideMode_t Side, cublasFillMode_t Half,     \
      cublasOperation_t Op, cublasDiagType_t Diagonal, int M, int N,           \
      const T *Alpha, const T *const *A, int LeadA, T *const *B, int LeadB,    \
      int Count) {                                                             \
    return run(__func__, Handle, [&](Call &With) {                             \
      trsmBatched(With, Side, Half, Op, Diagonal, M, N, Alpha, A, LeadA, B,    \
                  LeadB, Count);                                               \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##U##geam(                                              \
      cublasHandle_t Handle, cublasOperation_t OpA, cublasOperation_t OpB,     \
      int M, int N, const T *Alpha, const T *A, int LeadA, const T *Beta,      \
      const T *B, int LeadB, T *C, int LeadC) {                                \
    return run(__func__, Handle, [&](Call &With) {                             \
      geam(With, OpA, OpB, M, N, Alpha, A, LeadA, Beta, B, LeadB, C, LeadC);   \
    });                                                                        \
  }                                                                            \
  cublasStatus_t cublas##U##getrfBatched(cublasHandle_t Handle, int N,         \
                                         T *const *A, int LeadA, int *Pivots,  \
                                         int *Outcomes, int Count) {           \
    return run(__func__, Handle, [&](Call &With) {                             \
      getrfBatched(With, N, A, LeadA, Pivots, Outcomes, Count);                \
    });                                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
WARPTIDY_MATRIX_ROUTINES(S, float)
WARPTIDY_MATRIX_ROUTINES(D, double)
WARPTIDY_MATRIX_ROUTINES(C, cuComplex)
WARPTIDY_MATRIX_ROUTINES(Z, cuDoubleComplex)
