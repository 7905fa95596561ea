// The stages of retargeting, in the order in which they run, and the little
// that they share.

#ifndef WARPTIDY_EMULATOR_RETARGET_STAGES_H
#define WARPTIDY_EMULATOR_RETARGET_STAGES_H

#include "emulator/retarget/Ir.h"
#include "emulator/retarget/Retarget.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace warptidy::emulator {

struct DeviceVariable {
  llvm::GlobalVariable *Global;
  std::string Symbol;
  Storage Kind;
  uint64_t Size, Offset = 0;
};

struct DeviceKernel {
  llvm::Function *Body;
  std::string Symbol;
  uint64_t MaxThreads = 1, SharedBytes = 0, LocalBytes = 0;
  std::array<uint64_t, 3> ClusterShape = {};
};

struct DeviceModule {
  llvm::Module &IR;
  const Settings &Chosen;
  std::vector<DeviceKernel> Kernels = {};
  llvm::StringSet<> Managed = {};
  std::vector<DeviceVariable> Variables = {};
  uint64_t SharedBytes = 0;
  /// The arrays of Site and VariableRecord, and the ModuleRecord.
  llvm::GlobalVariable *Sites = nullptr, *VariableTable = nullptr,
                       *Record = nullptr;

  bool isLibrary(const llvm::DIScope *Scope) const;
};

/// Gives shifts, conversions and divisions the device's results where IR leaves
/// them undefined. It must precede any folding.
void lowerArithmetic(DeviceModule &Code);
/// Replaces inline PTX, NVVM intrinsics and libdevice.
void lowerBuiltins(DeviceModule &Code);
/// Tells the stores of the source from those that flatten makes out of copies.
void markAssignments(DeviceModule &Code);
/// Inlines and promotes locals, but keeps every other access and the order of
/// the blocks.
void flatten(DeviceModule &Code);
/// Calls the runtime at accesses, loops and calls, and numbers the sites.
void insertHooks(DeviceModule &Code);
/// Notes on the kernels that can be stackless where no lane depends on another.
void markIndependence(DeviceModule &Code);
/// Gives variables and thread registers their place on the CPU.
void lowerStorage(DeviceModule &Code);
void addRegistration(DeviceModule &Code, llvm::StringRef Id);

// Parts of insertHooks.
/// Calls the runtime where a thread goes past a barrier. Returns the calls.
llvm::SmallVector<llvm::CallInst *> hookPassages(llvm::Function &F);
/// The first hook of each instruction that accesses memory.
using AccessHooks = llvm::DenseMap<const llvm::Instruction *, llvm::CallInst *>;
void propagateTaint(llvm::Function &F, const AccessHooks &Hooks);
/// The hook of a read that may go into the ReadLog.
struct LoggableRead {
  llvm::CallInst *Hook;
  /// Otherwise no thread writes shared memory between the same two barriers.
  bool NeedsEntry;
};
void logReadsInline(llvm::Function &Kernel, llvm::ArrayRef<LoggableRead> Reads);

/// As in KernelRecord.
struct StacklessKernel {
  /// By number, as in StretchRecord; null where no thread gets.
  std::vector<std::pair<llvm::Function *, llvm::Constant *>> Stretches = {};
  uint64_t SlotBytes = 0, LocalBytes = 0;
};
/// \p Entry calls \p Kernel. The result has no stretches if it needs fibers.
StacklessKernel makeStackless(llvm::Function &Entry,
                              const llvm::Function &Kernel,
                              const Settings &Chosen);

void runPasses(llvm::Function &F, llvm::StringRef Pipeline);
llvm::Error setHostTarget(llvm::Module &IR);

constexpr llvm::StringLiteral HookPrefix = "__warptidy_";

/// Notes on an access, a fence or a hook what its IR cannot say, as Site::Flag.
void addSiteFlags(llvm::Instruction &I, uint32_t Flags);
uint32_t siteFlagsOf(const llvm::Instruction &I);

llvm::CallInst *callExternal(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                             llvm::Type *Result,
                             llvm::ArrayRef<llvm::Value *> Arguments);
/// Calls a function of the runtime, named without the prefix.
llvm::CallInst *callRuntime(llvm::IRBuilderBase &B, llvm::StringRef Name,
                            llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Arguments = {});
/// The same for one whose first argument is its site, which is filled in later.
llvm::CallInst *callHook(llvm::IRBuilderBase &B, llvm::StringRef Name,
                         llvm::Type *Result,
                         llvm::ArrayRef<llvm::Value *> Arguments = {});
bool takesSite(const llvm::Instruction &Call);
/// The name of the runtime's function that \p Call calls, or nothing.
llvm::StringRef runtimeName(const llvm::Instruction &Call);
/// Whether it calls device code, which may do anything.
bool callsDeviceCode(const llvm::Instruction &Call);

/// A shift whose count is clamped to the width.
llvm::Value *clampedShift(llvm::IRBuilderBase &B,
                          llvm::Instruction::BinaryOps Kind, llvm::Value *Bits,
                          llvm::Value *Count);
/// A division or remainder that does not trap.
llvm::Value *totalDivision(llvm::IRBuilderBase &B,
                           llvm::Instruction::BinaryOps Kind, llvm::Value *Top,
                           llvm::Value *Bottom);

} // namespace warptidy::emulator

#endif
