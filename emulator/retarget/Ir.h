// The work on device IR that retargeting shares with the experiments.

#ifndef WARPTIDY_EMULATOR_RETARGET_IR_H
#define WARPTIDY_EMULATOR_RETARGET_IR_H

#include "cuda/PtxSyntax.h"
#include "emulator/MatrixCall.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace warptidy::emulator {

constexpr unsigned SharedSpace = 3, ConstantSpace = 4;

void runPasses(llvm::Module &IR, llvm::StringRef Pipeline,
               llvm::TargetMachine *Machine = nullptr);

/// The object file or the assembly text of \p IR.
llvm::SmallString<0> emitCode(llvm::Module &IR, llvm::TargetMachine &Machine,
                              llvm::CodeGenFileType Form);

/// \p Root and the functions and variables that it can reach, but for those
/// whose names begin with \p Avoided.
std::vector<const llvm::GlobalObject *>
reachableFrom(const llvm::Function &Root,
              std::optional<llvm::StringRef> Avoided = std::nullopt);

struct InstructionAccess {
  llvm::Value *Address, *Size;
  llvm::Align Alignment;
  bool Reads, Writes;
  /// Null unless it is a plain store.
  llvm::Value *Stored = nullptr;
};

/// A copy has two: its read, then its write.
llvm::SmallVector<InstructionAccess, 2> accessesOf(llvm::Instruction &I);

/// All that \p Address may point into.
llvm::SmallVector<const llvm::Value *> objectsOf(const llvm::Value *Address);
/// Whether \p Object is a local or a parameter of one thread.
bool isPrivate(const llvm::Value *Object);

std::string absolutePathOf(const llvm::DIScope &Scope);
llvm::StringRef withoutScope(llvm::StringRef Name);
/// Without its scope or parameters.
std::string sourceNameOf(llvm::StringRef Symbol);

/// As ptxOfIntrinsic, for one of `llvm.nvvm.wmma`. A product has all its
/// sources in one list.
std::string ptxOfWmma(const llvm::Function &Intrinsic);
/// Nothing unless \p Statement is a matrix instruction that the emulator knows.
std::optional<MatrixOperation> matrixOperationOf(const PtxStatement &Statement);

/// Gives a body to a function of libdevice that is a line of PTX.
void defineFromPtx(llvm::Function &Declared);
/// The device's saturating conversion, rounding towards zero.
llvm::Value *convertToInteger(llvm::IRBuilderBase &B, llvm::Value *Real,
                              llvm::Type *To, bool IsSigned);

} // namespace warptidy::emulator

#endif
