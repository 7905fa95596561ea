#include "emulator/ReadLog.h"
#include "emulator/retarget/Idioms.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace warptidy::emulator {
namespace {

struct SiteFacts {
  uint32_t Flags = 0, Alignment = 1;
};

/// Makes a copy between two shared places a read and then a write, so that a
/// warp can finish the one before it starts the other.
void splitCopies(Function &F) {
  constexpr uint64_t LargestStruct = 256;
  const std::vector<MemoryAccess> Accesses = accessesOf(F);
  for (size_t I = 1; I < Accesses.size(); ++I) {
    const MemoryAccess &From = Accesses[I - 1], &To = Accesses[I];
    const auto *Size = dyn_cast<ConstantInt>(To.Size);
    if (From.At != To.At)
      continue;
    addSiteFlags(*To.At, Site::Pastes);
    if (!Size || Size->getValue().ugt(LargestStruct))
      continue;
    auto *Copy = cast<MemTransferInst>(To.At);
    IRBuilder<> B(&F.front(), F.front().begin());
    AllocaInst *Between =
        B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size->getZExtValue()));
    B.SetInsertPoint(Copy);
    addSiteFlags(*B.CreateMemCpy(Between, Align(), From.Address, From.Alignment,
                                 To.Size, Copy->isVolatile()),
                 Site::Pastes);
    if (From.Address->getType() == Between->getType())
      Copy->setSource(Between);
    else
      Copy->setSource(B.CreateAddrSpaceCast(Between, From.Address->getType()));
    Copy->setSourceAlignment(Align());
  }
}

Value *digestOf(IRBuilderBase &B, Value *Stored) {
  Type *T = Stored->getType();
  if (T->isPointerTy())
    return B.CreatePtrToInt(Stored, B.getInt64Ty());
  const unsigned Bits = T->getPrimitiveSizeInBits();
  if (!Bits || Bits > 64)
    return nullptr;
  return B.CreateZExt(B.CreateBitCast(Stored, B.getIntNTy(Bits)),
                      B.getInt64Ty());
}

/// Elsewhere the call costs too little to be worth the code.
bool isWorthLogging(const MemoryAccess &Access, const LoopInfo &Loops) {
  const auto *Size = dyn_cast<ConstantInt>(Access.Size);
  return Size && ReadLog::takes(Access.Flags, Size->getZExtValue()) &&
         !(Access.Flags & Site::Steps) &&
         Loops.getLoopFor(Access.At->getParent()) &&
         any_of(objectsOf(Access.Address), [](const Value *Object) {
           return Object->getType()->getPointerAddressSpace() == SharedSpace;
         });
}

class Instrumenter {
public:
  explicit Instrumenter(DeviceModule &Code) : Code(Code) {}

  void instrument(Function &F, bool IsKernel);
  void numberSites();
  void logReads();

private:
  void hookAccess(MemoryAccess Access);
  void hookOthers(Function &F);
  void hookLoops(Function &F);
  Constant *describe(const CallInst &Call, StructType *Layout);
  Constant *string(StringRef Text);

  DeviceModule &Code;
  DenseMap<const Instruction *, SiteFacts> Facts;
  /// Of the function at hand.
  AccessHooks Hooks;
  /// The hooks that logReads is to bypass, by their kernels.
  MapVector<Function *, SmallVector<LoggableRead>> Loggable;
  StringMap<Constant *> Strings;
  DenseMap<const DIFile *, bool> LibraryFiles;
};

void Instrumenter::hookAccess(MemoryAccess Access) {
  const bool Observes =
      Code.Chosen.Detects || Code.Chosen.Order == Schedule::Random;
  IRBuilder<> B(Access.At);
  if (!Observes && !(Access.Flags & Site::Polls)) {
    if (Access.Flags & Site::Steps)
      Facts[callHook(B, "step", B.getVoidTy())] = {Access.Flags};
    return;
  }
  Value *Address = B.CreateAddrSpaceCast(Access.Address, B.getPtrTy());
  Value *Digest = Access.Stored ? digestOf(B, Access.Stored) : B.getInt64(0);
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(Access.At)) {
    if (Value *Expected = digestOf(B, Swap->getCompareOperand()))
      Digest = Expected;
    else
      Access.Flags &= ~Site::Compares;
  }
  if (!Digest) {
    Digest = B.getInt64(0);
    Access.Flags |= Site::Copies;
  }
  // No instruction of the device needs more than its own size.
  const auto *Size = dyn_cast<ConstantInt>(Access.Size);
  const Align Needed = commonAlignment(std::min(Access.Alignment, Align(16)),
                                       Size ? Size->getZExtValue() : 1);
  CallInst *Hook = callHook(B, "access", B.getInt32Ty(),
                            {Address, B.CreateZExt(Access.Size, B.getInt64Ty()),
                             Digest, /*Stored=*/B.getInt32(0)});
  Facts[Hook] = {Access.Flags, uint32_t(Needed.value())};
  Hooks.try_emplace(Access.At, Hook);
  if (Code.Chosen.Detects && Access.Flags & Site::Strong) {
    // A copy has two hooks, and another thread may run in the second.
    if (!isa<MemIntrinsic>(Access.At))
      B.SetInsertPoint(std::next(Access.At->getIterator()));
    callRuntime(B, "end_access", B.getVoidTy());
  }
}

void Instrumenter::hookOthers(Function &F) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    IRBuilder<> B(I);
    if (const auto *Fence = dyn_cast<FenceInst>(I);
        Fence && Fence->getSyncScopeID() != SyncScope::SingleThread) {
      constexpr uint32_t Both = Site::Acquires | Site::Releases;
      const uint32_t Flags = siteFlagsOf(*I);
      Facts[callHook(B, "fence", B.getVoidTy())] = {
          Flags & Both ? Flags : Flags | Both};
      I->eraseFromParent();
    } else if (callsDeviceCode(*I)) {
      if (const auto *Call = cast<CallInst>(I);
          Code.Chosen.Detects && Call->isIndirectCall())
        callHook(B, "call", B.getVoidTy(), {Call->getCalledOperand()});
      callHook(B, "enter", B.getVoidTy());
      B.SetInsertPoint(I->getParent(), std::next(I->getIterator()));
      callRuntime(B, "leave", B.getVoidTy());
    } else if (runtimeName(*I) == "rejoin") {
      Facts[I] = {Site::Rejoins};
    } else if (runtimeName(*I) == "collective" && isResultUsed(*I)) {
      Facts[I] = {Site::ResultUsed};
    } else if (takesSite(*I) && siteFlagsOf(*I)) {
      Facts[I] = {siteFlagsOf(*I)};
    }
  }
}

/// A lane that starts another round looks as if it were behind. So a loop in
/// which lanes wait for each other gets a step at its very end, where they all
/// finish the round first.
void Instrumenter::hookLoops(Function &F) {
  const SmallVector<BasicBlock *> Blocks(make_pointer_range(F));
  DenseMap<const BasicBlock *, size_t> Positions;
  SmallVector<uint32_t> Needs;
  for (const BasicBlock *Block : Blocks) {
    Positions[Block] = Needs.size();
    uint32_t &Flags = Needs.emplace_back(0);
    for (const Instruction &I : *Block)
      Flags |= callsDeviceCode(I) ? Site::Steps : Facts.lookup(&I).Flags;
  }
  // Outer loops first: of two that end together, theirs is then the later step.
  for (const auto [First, Header] : enumerate(Blocks)) {
    SmallSetVector<BasicBlock *, 2> Latches;
    size_t Last = First;
    for (BasicBlock *Before : predecessors(Header))
      if (Positions.lookup(Before) >= First) {
        Latches.insert(Before);
        Last = std::max(Last, Positions.lookup(Before));
      }
    uint32_t Flags = 0;
    for (size_t I = First; I <= Last; ++I)
      Flags |= Needs[I] & (Site::Steps | Site::Rejoins);
    if (Latches.empty() || !Flags)
      continue;
    BasicBlock *End = SplitBlockPredecessors(Header, Latches.getArrayRef(), "");
    End->moveAfter(Blocks[Last]);
    IRBuilder<> B(End->getTerminator());
    B.SetCurrentDebugLocation(Blocks[Last]->getTerminator()->getDebugLoc());
    End->getTerminator()->setDebugLoc(B.getCurrentDebugLocation());
    Facts[callHook(B, "step", B.getVoidTy())] = {Flags};
  }
}

void Instrumenter::instrument(Function &F, bool IsKernel) {
  splitCopies(F);
  std::vector<MemoryAccess> Accesses = accessesOf(F);

  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  for (BasicBlock *Preheader :
       markCommunication(F, IsKernel, Loops, Accesses)) {
    IRBuilder<> B(Preheader->getTerminator());
    Facts[callHook(B, "step", B.getVoidTy())] = {Site::Steps};
  }
  markIdioms(F, IsKernel, Dominators, Loops, Accesses);
  Hooks.clear();
  // In a function that is called, the thread was last seen at the call.
  const bool Logs = IsKernel && Code.Chosen.Detects && !Code.Chosen.Debugs;
  const auto Contested =
      Logs ? besideSharedWrites(F) : DenseSet<const Instruction *>();
  for (const MemoryAccess &Access : Accesses) {
    hookAccess(Access);
    if (Logs && isWorthLogging(Access, Loops))
      Loggable[&F].push_back(
          {Hooks.lookup(Access.At), Contested.contains(Access.At)});
  }
  hookOthers(F);
  hookLoops(F);
  if (!Code.Chosen.Detects)
    return;
  for (const CallInst *Passage : hookPassages(F))
    Facts[Passage] = {Site::Passes};
  propagateTaint(F, Hooks);
}

Constant *Instrumenter::string(StringRef Text) {
  Constant *&Global = Strings[Text];
  if (!Global)
    Global = IRBuilder<>(Code.IR.getContext())
                 .CreateGlobalString(Text, "__warptidy_text", 0, &Code.IR);
  return Global;
}

Constant *Instrumenter::describe(const CallInst &Call, StructType *Layout) {
  const auto IsLibrary = [&](const DILocation *At) {
    const auto [Known, IsNew] = LibraryFiles.try_emplace(At->getFile());
    if (IsNew)
      Known->second = Code.isLibrary(At->getFile());
    return Known->second;
  };
  const DILocation *At = Call.getDebugLoc(), *Users = At;
  while (Users && IsLibrary(Users))
    Users = Users->getInlinedAt();
  SiteFacts Known = Facts.lookup(&Call);
  if (Users)
    At = Users;
  else
    Known.Flags |= Site::Library;

  const std::string Path = At ? absolutePathOf(*At->getScope()) : "<unknown>";
  StringRef Shown = Path;
  if (At)
    Shown.consume_front(
        (Call.getFunction()->getSubprogram()->getUnit()->getDirectory() + "/")
            .str());
  IRBuilder<> B(Call.getContext());
  return ConstantStruct::get(
      Layout, {string(Shown), B.getInt32(At ? At->getLine() : 0),
               B.getInt32(At ? At->getColumn() : 0), B.getInt32(Known.Flags),
               B.getInt32(Known.Alignment), B.getInt64(0)});
}

void Instrumenter::numberSites() {
  IRBuilder<> B(Code.IR.getContext());
  Type *Small = B.getInt32Ty();
  StructType *Layout =
      StructType::get(B.getPtrTy(), Small, Small, Small, Small, B.getInt64Ty());
  SmallVector<CallInst *> Calls;
  for (Function &F : Code.IR)
    for (Instruction &I : instructions(F))
      if (takesSite(I))
        Calls.push_back(cast<CallInst>(&I));
  ArrayType *Table = ArrayType::get(Layout, Calls.size());
  Code.Sites = new GlobalVariable(
      Code.IR, Table, /*isConstant=*/false, GlobalValue::InternalLinkage,
      ConstantArray::get(Table, map_to_vector(Calls,
                                              [&](const CallInst *Call) {
                                                return describe(*Call, Layout);
                                              })),
      "__warptidy_sites");
  for (const auto [Index, Call] : enumerate(Calls))
    Call->setArgOperand(0, B.CreateConstGEP1_64(Layout, Code.Sites, Index));
}

void Instrumenter::logReads() {
  for (const auto &[Kernel, Reads] : Loggable)
    logReadsInline(*Kernel, Reads);
}

} // namespace

void insertHooks(DeviceModule &Code) {
  Instrumenter Hooks(Code);
  for (Function &F : Code.IR)
    if (!F.isDeclaration())
      Hooks.instrument(F, any_of(Code.Kernels, [&](const DeviceKernel &Kernel) {
                         return Kernel.Body == &F;
                       }));
  Hooks.numberSites();
  Hooks.logReads();
}

} // namespace warptidy::emulator
