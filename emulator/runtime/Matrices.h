// The matrix instructions: ldmatrix, stmatrix, movmatrix, mma and wmma.

#ifndef WARPTIDY_EMULATOR_RUNTIME_MATRICES_H
#define WARPTIDY_EMULATOR_RUNTIME_MATRICES_H

#include "emulator/runtime/Block.h"

namespace warptidy::emulator {

/// Makes the accesses of all of \p Members, and fills in their MatrixCall. The
/// registers of a lane that is absent count as zeros.
void computeMatrix(Warp &Group, LaneMask Members);

} // namespace warptidy::emulator

#endif
