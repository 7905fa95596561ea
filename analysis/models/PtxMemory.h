// The PTX instructions that touch memory: loads and stores, asynchronous copies
// and mbarriers.

#ifndef WARPTIDY_ANALYSIS_MODELS_PTXMEMORY_H
#define WARPTIDY_ANALYSIS_MODELS_PTXMEMORY_H

#include "analysis/execution/Memory.h"
#include "analysis/models/PtxFrame.h"

namespace warptidy {

/// False if \p Instruction is none of them.
bool runPtxOnMemory(Machine &M, Memory &Mem, const PtxStatement &Instruction,
                    const clang::Stmt *Where, PtxFrame &Frame);

} // namespace warptidy

#endif
