// What the hardware and the libraries do for a kernel: intrinsics, inline PTX,
// and collectives that are known by their documented contract.

#ifndef WARPTIDY_ANALYSIS_MODELS_DEVICEMODEL_H
#define WARPTIDY_ANALYSIS_MODELS_DEVICEMODEL_H

#include "analysis/execution/Memory.h"
#include "analysis/models/Intrinsics.h"

namespace warptidy {

class PtxFrame;
struct PtxStatement;

struct CallDescription {
  /// Null if it is not known.
  const clang::FunctionDecl *Callee;
  const clang::Expr *Where;
  Value This;
  llvm::ArrayRef<const clang::Expr *> Written;
  /// References and aggregates by their addresses.
  llvm::ArrayRef<Value> Arguments;
  /// Where an aggregate result goes.
  Value Result;
};

class DeviceModel {
public:
  DeviceModel(Machine &M, Memory &Mem) : M(M), Mem(Mem), Values(M.Values) {}

  /// Null if the callee is not modelled.
  Value call(const CallDescription &Call);
  /// A call whose body cannot be followed, for the reason \p Why.
  Value callUnseen(const CallDescription &Call, const llvm::Twine &Why);
  /// \p Operands are those of the statement; the outputs are overwritten.
  void runPtx(const clang::GCCAsmStmt &Asm,
              llvm::MutableArrayRef<Value> Operands);
  Value blockExtent(unsigned Axis);
  /// Null if \p Steps need an argument that is not among \p Arguments.
  Value evaluate(const Formula &Steps, llvm::ArrayRef<Value> Arguments);

private:
  // DeviceModel.cpp
  Value callIntrinsic(const Intrinsic &Row, const CallDescription &Call);
  Value callOnMemory(const Intrinsic &Row, const CallDescription &Call);
  Value callOnIntegers(const Intrinsic &Row, const CallDescription &Call);
  Value callMath(const CallDescription &Call);
  /// Null for a register that is not modelled.
  Value readRegister(Register Which, unsigned Axis);
  /// By its name in PTX or in a builtin. Null if it is not modelled.
  Value readRegister(llvm::StringRef Name);
  /// Overwrites the result, and what the callee could write, with unknowns.
  Value forgetOutputs(const CallDescription &Call, Origins From,
                      bool PerThread);

  // WarpOperations.cpp
  Value callOnWarp(const Intrinsic &Row, const CallDescription &Call);
  WarpCall *meet(WarpCall::KindTy Kind, Value Mask, llvm::StringRef Name,
                 const clang::Stmt *Where);
  Value shuffle(WarpCall *Call, ShuffleMode Mode, Value Data, Value Lane,
                Value Width, Interval Bounds);
  Value vote(VoteMode Mode, Value Mask, Value Predicate);
  Value activeMask();

  // Libraries.cpp
  Value callLibrary(const CallDescription &Call);
  void callLibraryAtomic(const CallDescription &Call);

  // Cub.cpp
  Value callCub(const CallDescription &Call, llvm::StringRef Class);
  bool callCubHistogram(const CallDescription &Call, llvm::StringRef Method);
  void exchangeThrough(Value Storage, const CallDescription &Call,
                       llvm::StringRef Class, llvm::StringRef Method);

  // InlinePtx.cpp
  bool runInstruction(const PtxStatement &Instruction,
                      const clang::GCCAsmStmt &Asm, PtxFrame &Frame);
  void runPtxBarrier(const PtxStatement &Instruction,
                     const clang::GCCAsmStmt &Asm, PtxFrame &Frame);

  Machine &M;
  Memory &Mem;
  Algebra &Values;
};

} // namespace warptidy

#endif
