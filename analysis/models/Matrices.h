// The accesses of the instructions and functions that move a matrix between
// memory and the registers of a warp. They order no memory.

#ifndef WARPTIDY_ANALYSIS_MODELS_MATRICES_H
#define WARPTIDY_ANALYSIS_MODELS_MATRICES_H

#include "analysis/models/DeviceModel.h"

namespace warptidy {

/// `ldmatrix` and `stmatrix`: each of the first \p Rows lanes names a row.
void moveRows(Machine &M, Memory &Mem, Value Row, unsigned Rows,
              MemoryAccess::KindTy Kind, const clang::Stmt *Where);

/// The function \p Name of `nvcuda::wmma`. Null if it only computes a number.
Value callWmma(Machine &M, Memory &Mem, const CallDescription &Call,
               llvm::StringRef Name);

} // namespace warptidy

#endif
