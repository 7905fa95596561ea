// Which element of a matrix each lane holds. PTX documents this for mma. For
// wmma it is private to the GPU, and this is what sm_90 does.

#ifndef WARPTIDY_EMULATOR_RUNTIME_FRAGMENTS_H
#define WARPTIDY_EMULATOR_RUNTIME_FRAGMENTS_H

#include "emulator/MatrixCall.h"
#include <algorithm>

namespace warptidy::emulator {

struct MatrixPlace {
  unsigned Row, Column;
};

/// A matrix is cut into tiles of eight lines. Four lanes share a line, and each
/// holds a run of elements of it. The lines of B are its columns.
constexpr MatrixPlace placeOf(const MatrixOperation &Operation, MatrixRole Role,
                              unsigned Lane, unsigned Index) {
  // This shape is the transpose of the product of 32 by 8.
  if (Operation.M == 8 && Operation.N == 32) {
    MatrixOperation Turned = Operation;
    std::swap(Turned.M, Turned.N);
    std::swap(Turned.Types[MatrixA], Turned.Types[MatrixB]);
    const auto [Column, Row] = placeOf(
        Turned, Role < MatrixC ? MatrixRole(1 - Role) : Role, Lane, Index);
    return {Row, Column};
  }
  const unsigned Run =
      Role >= MatrixC ? 2 : std::max(32 / bitsOf(Operation.Types[Role]), 1u);
  Index %= Operation.elements(Role);
  const unsigned Tile = Index / Run, Along = Lane % 4 * Run + Index % Run;
  if (Role == MatrixB) {
    const unsigned Deep = Operation.K / (4 * Run);
    return {Tile % Deep * 4 * Run + Along, Tile / Deep * 8 + Lane / 4};
  }
  // The tiles of sixteen rows come together, column by column.
  const unsigned High = Operation.M == 8 ? 1 : 2,
                 Wide = Operation.columns(Role) / (4 * Run);
  return {Tile / High / Wide * 16 + Tile % High * 8 + Lane / 4,
          Tile / High % Wide * 4 * Run + Along};
}

} // namespace warptidy::emulator

#endif
