// Translates PTX text into IR for the CPU. Inline assembly comes this way, and
// so do the intrinsics, each of which is a line of PTX in a table.

#ifndef WARPTIDY_EMULATOR_RETARGET_PTX_H
#define WARPTIDY_EMULATOR_RETARGET_PTX_H

#include "cuda/PtxSyntax.h"
#include "emulator/retarget/Stages.h"

namespace warptidy::emulator {

struct PtxType {
  enum Family { Untyped, Unsigned, Signed, Float, Bfloat } Kind;
  /// Of one element; a predicate has 1.
  unsigned Bits;
  /// 2 for a pair of 16-bit floats.
  unsigned Count = 1;

  bool isReal() const { return Kind >= Float; }
  bool isSigned() const { return Kind == Signed; }
  PtxType packed() const { return {Untyped, Bits * Count}; }
};

constexpr PtxType Predicate{PtxType::Untyped, 1}, Word{PtxType::Unsigned, 32},
    Long{PtxType::Unsigned, 64};

/// Every register is 64 bits in a stack slot, which later passes remove. An
/// instruction must use up each of its modifiers, so that one the translator
/// does not know is refused, not ignored.
class PtxTranslator {
public:
  /// Gives \p F a body. As in LLVM's inline assembly, $0 and on are the results
  /// and then the arguments; \p Ties says which result, if any, an argument is
  /// the first value of. An instruction that cannot be translated makes the
  /// whole body a call that stops the program.
  static void translate(llvm::Function &F, llvm::StringRef Text,
                        llvm::ArrayRef<int> Ties = {});
  static void refuse(llvm::Function &F, const llvm::Twine &What);

private:
  using Value = llvm::Value;
  using StringRef = llvm::StringRef;

  explicit PtxTranslator(llvm::Function &F);
  void statement(const PtxStatement &Next);
  void declare(StringRef Registers);
  void instruction();
  llvm::BasicBlock *label(StringRef Name);

  // Each returns whether the opcode is one of its own.
  bool moveOrCompare();
  bool integerOperation();
  bool bitOperation();
  bool videoOperation();
  bool realOperation();
  bool conversion();
  bool memoryOperation();
  bool imageOperation();
  bool synchronisation();
  bool warpOperation();
  bool asyncCopy();
  bool mbarrier();
  bool clusterOperation();
  bool matrixOperation();
  bool narrowConversion();

  Value *compare(PtxType T, Value *Left, Value *Right);
  Value *addWithCarry(Value *Left, Value *Right, bool Subtracts, bool CarryIn);
  Value *product(PtxType &T);
  Value *realElement(PtxType T, llvm::ArrayRef<Value *> In, Rounding Mode);
  Value *narrow(Value *Exact, PtxType T, Rounding Mode);
  Value *clampReal(Value *Real, bool Saturates, bool Rectifies);
  Rounding takeRounding(StringRef Suffix = "");
  /// The scope and the memory order, as Site::Flag.
  uint32_t takeOrdering();
  void loadOrStore(Value *Address, bool IsLoad);
  void atomic(Value *Address);
  Value *address(const PtxOperand &Operand, bool IsShared);
  /// The same as a pointer that the runtime can take.
  Value *genericAddress(size_t Index, bool IsShared);
  bool takeShared();
  void ignoreCacheHints();
  /// Calls a hook whose site has \p Flags, of Site::Flag.
  Value *flaggedHook(StringRef Name, uint32_t Flags, llvm::Type *Result,
                     llvm::ArrayRef<Value *> Arguments = {});
  void plainCopy();
  void bulkCopy();
  void startCopy(Value *To, Value *From, Value *Size, Value *Used,
                 CopyQueue Queue);
  Value *mbarrierStep(MBarrierStep Step, Value *Address, Value *Given,
                      uint32_t Ordering = 0);
  Value *specialRegister(StringRef Name);

  bool take(StringRef Modifier);
  /// The position in \p Choices of the modifier taken, or -1.
  int takeOneOf(llvm::ArrayRef<StringRef> Choices);
  void ignore(llvm::ArrayRef<StringRef> Hints);
  PtxType type(size_t Index = 0);
  const PtxOperand &operand(size_t Index);
  llvm::Type *irType(PtxType T);
  llvm::AllocaInst *slot(llvm::Type *T);
  Value *read(const PtxOperand &Operand, PtxType T);
  Value *readNamed(StringRef Name, llvm::Type *Wanted);
  Value *read(size_t Index, PtxType T) { return read(operand(Index), T); }
  /// One element of an operand that may be a pair.
  Value *readElement(size_t Index, PtxType T, unsigned Element);
  Value *pack(llvm::ArrayRef<Value *> Parts);
  void write(const PtxOperand &Operand, Value *Result, bool IsSigned = false);
  void writeNamed(StringRef Name, Value *Bits);
  /// Writes the first operand, which may be `r|p`.
  void producePair(Value *First, Value *Second);
  /// Writes the first operand, and returns true.
  bool produce(Value *Result, bool IsSigned = false);
  Value *toBits(Value *Any, bool IsSigned = false);
  Value *fromBits(Value *Bits, llvm::Type *T);
  Value *fail(llvm::Type *T);

  llvm::Function &F;
  llvm::IRBuilder<> B;
  llvm::StringMap<llvm::AllocaInst *> Slots;
  llvm::StringSet<> Predicates;
  llvm::StringMap<llvm::BasicBlock *> Labels;
  bool Failed = false;

  StringRef Opcode;
  const PtxStatement *Current = nullptr;
  llvm::ArrayRef<PtxOperand> Operands;
  llvm::SmallVector<StringRef> Modifiers;
  llvm::SmallVector<PtxType> Types;
};

} // namespace warptidy::emulator

#endif
