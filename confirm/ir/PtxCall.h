// A call of inline PTX or of an NVVM intrinsic, and the values of its operands
// as IR that runs before it.

#ifndef WARPTIDY_CONFIRM_IR_PTXCALL_H
#define WARPTIDY_CONFIRM_IR_PTXCALL_H

#include "cuda/PtxSyntax.h"
#include "llvm/IR/IRBuilder.h"

namespace warptidy::device {

/// Empty unless \p Step is inline PTX or an intrinsic of NVVM.
std::string ptxOf(const llvm::Instruction &Step);

/// Whether it only declares or computes registers, and so may be run twice.
bool isPure(const PtxStatement &Statement);

/// Where inline PTX with no results has several copies or barriers, gives each
/// a call of its own, so that a probe can come between or take its place.
void separateStatements(llvm::Function &Code);

class PtxCall {
public:
  explicit PtxCall(llvm::Instruction &Step)
      : Step(Step), Text(ptxOf(Step)), Statements(parsePtx(Text)) {}
  PtxCall(const PtxCall &) = delete;

  /// Whether leaving the call out leaves out nothing but \p Statement.
  bool isOnly(const PtxStatement &Statement) const;

  /// The 64 bits of an operand of \p Statement, or the number in an address.
  llvm::Value *valueOf(llvm::IRBuilderBase &B, const PtxStatement &Statement,
                       const PtxOperand &Operand) const;
  llvm::Value *wordOf(llvm::IRBuilderBase &B, const PtxStatement &Statement,
                      const PtxOperand &Operand) const {
    return B.CreateTrunc(valueOf(B, Statement, Operand), B.getInt32Ty());
  }
  /// As a generic address, in 64 bits.
  llvm::Value *addressOf(llvm::IRBuilderBase &B, const PtxStatement &Statement,
                         const PtxOperand &Operand, bool IsShared) const;
  /// Whether the statement's guard lets it run.
  llvm::Value *runs(llvm::IRBuilderBase &B,
                    const PtxStatement &Statement) const;
  bool isPredicate(const PtxOperand &Operand) const;
  /// The variable or parameter that an address is computed from, or null.
  llvm::Value *objectOf(const PtxOperand &Address) const;

  llvm::Instruction &Step;
  const std::string Text;
  const std::vector<PtxStatement> Statements;

private:
  /// For each placeholder; a result has the value that it starts with.
  llvm::SmallVector<llvm::Value *> placeholders() const;
};

/// Calls the probe of that name.
llvm::CallInst *probe(llvm::IRBuilderBase &B, llvm::StringRef Name,
                      llvm::ArrayRef<llvm::Value *> Arguments = {},
                      llvm::Type *Result = nullptr);

} // namespace warptidy::device

#endif
