// The functions whose meaning the analysis knows without a body.
// Teaching it another is one row in Intrinsics.cpp, or in cuda/Barriers.cpp.

#ifndef WARPTIDY_ANALYSIS_MODELS_INTRINSICS_H
#define WARPTIDY_ANALYSIS_MODELS_INTRINSICS_H

#include "analysis/values/Arithmetic.h"
#include "cuda/Shuffle.h"
#include "cuda/SpecialRegisters.h"
#include "clang/AST/Decl.h"

namespace warptidy {

enum class VoteMode : uint8_t { Ballot, All, Any, Reduce, Match };

struct Intrinsic {
  enum KindTy : uint8_t {
    /// For the whole block. It may return a value that all threads share.
    Barrier,
    /// Orders accesses, but is not for all threads.
    PartialBarrier,
    MeetWarp,
    Shuffle,
    Vote,
    ActiveMask,
    Atomic,
    /// An atomic that code tries only after a plain look at the place.
    RetriedAtomic,
    Load,
    Store,
    Copy,
    Fill,
    Arithmetic,
    Absolute,
    CountBits,
    CountLeadingZeros,
    FindFirstBit,
    /// Returns its first argument.
    Identity,
    /// Never returns, and no correct run calls it.
    Failure,
    Assume,
    /// Returns something that may differ in each thread.
    Unpredictable,
    Fence,
    Nothing,
  };

  llvm::StringLiteral Name;
  KindTy Kind;
  /// A ShuffleMode, a VoteMode or an Op, as the kind needs. For a barrier,
  /// whether it is aligned; for a partial one, whether it spans the cluster;
  /// for a fence, whether it is for the block alone.
  uint8_t Detail = 0;
  /// The first argument is a mask.
  bool Masked = false;
};

/// Null for a null \p Function, and for what the user defines, atomics aside.
const Intrinsic *findIntrinsic(const clang::FunctionDecl *Function);
/// The `block` of `block.sync()` or `sync(block)`; null for any other \p S.
const clang::Expr *groupOfBarrier(const clang::Stmt &S);

/// From a system header, or built into the compiler.
bool isLibraryCode(const clang::Decl &Declaration);

} // namespace warptidy

#endif
