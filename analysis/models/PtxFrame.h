// The operands and registers of one `asm` statement, and the instructions that
// only compute with integers.

#ifndef WARPTIDY_ANALYSIS_MODELS_PTXFRAME_H
#define WARPTIDY_ANALYSIS_MODELS_PTXFRAME_H

#include "analysis/execution/Machine.h"
#include "cuda/PtxSyntax.h"
#include "llvm/ADT/StringMap.h"

namespace warptidy {

class PtxFrame {
public:
  using RegisterReader = llvm::function_ref<Value(llvm::StringRef)>;

  /// The first \p Outputs of \p Given are the statement's outputs.
  PtxFrame(Machine &M, llvm::ArrayRef<Value> Given, unsigned Outputs,
           RegisterReader ReadSpecial)
      : M(M), Operands(Given), Written(Outputs), ReadSpecial(ReadSpecial) {}

  /// Null if it is not known. An address is read without its brackets.
  Value find(const PtxOperand &Operand) const;
  /// Never null.
  Value read(const PtxOperand &Operand) const;
  Value read(const PtxStatement &Instruction, size_t Index) const;
  /// Null if no modelled instruction has given the output its last value.
  Value output(unsigned Index) const {
    return Written[Index] ? Operands[Index] : nullptr;
  }

  /// Runs \p Instruction with \p Action, which calls write(). Whatever else the
  /// instruction names as its result is then unknown.
  void run(const PtxStatement &Instruction, llvm::function_ref<void()> Action);
  void write(const PtxOperand &Operand, Value Content);
  /// To the first of the running instruction's results.
  void write(Value Content);
  /// Whether the running instruction is one of integer arithmetic, and its
  /// operands are known.
  bool compute();

  /// A branch may have gone either way, so it is not known what runs from here.
  void loseTrack() { IsLost = true; }

private:
  Value computed(const PtxStatement &Instruction) const;
  void set(const PtxOperand &Operand, Value Content);

  Machine &M;
  llvm::SmallVector<Value> Operands;
  llvm::SmallVector<bool> Written;
  RegisterReader ReadSpecial;
  llvm::StringMap<Value> Registers;
  const PtxStatement *Running = nullptr;
  llvm::SmallVector<std::pair<const PtxOperand *, Value>> Results;
  bool IsLost = false;
};

/// The width of a type such as `u32`, or 0.
unsigned bitsOf(llvm::StringRef Type);

} // namespace warptidy

#endif
