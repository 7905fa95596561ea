// The work on device IR that retargeting shares with the experiments.

#ifndef WARPTIDY_EMULATOR_RETARGET_IR_H
#define WARPTIDY_EMULATOR_RETARGET_IR_H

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

std::string absolutePathOf(const llvm::DIScope &Scope);
llvm::StringRef withoutScope(llvm::StringRef Name);
/// Without its scope or parameters.
std::string sourceNameOf(llvm::StringRef Symbol);

/// Gives a body to a function of libdevice that is a line of PTX.
void defineFromPtx(llvm::Function &Declared);
/// The device's saturating conversion, rounding towards zero.
llvm::Value *convertToInteger(llvm::IRBuilderBase &B, llvm::Value *Real,
                              llvm::Type *To, bool IsSigned);

} // namespace warptidy::emulator

#endif
