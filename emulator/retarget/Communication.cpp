#include "emulator/retarget/Communication.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace warptidy::emulator {
namespace {

/// A set of regions of memory, a bit for each. All of global memory is one,
/// since pointer parameters may alias; shared variables share the other bits.
using Regions = uint64_t;
constexpr Regions GlobalMemory = 1, DynamicShared = 2, Anywhere = ~Regions(0);

/// What has been done since the last barrier or step, on any path.
struct Footprint {
  Regions Read = 0, Written = 0;
  /// By atomic operations whose result is not used, and which so commute.
  Regions Updated = 0;

  bool operator==(const Footprint &) const = default;
  Footprint &operator|=(const Footprint &Other) {
    Read |= Other.Read;
    Written |= Other.Written;
    Updated |= Other.Updated;
    return *this;
  }
  bool conflictsWith(const Footprint &Next) const {
    return (Next.Written & (Read | Written | Updated)) ||
           (Next.Read & (Written | Updated)) ||
           (Next.Updated & (Read | Written));
  }
};

class RegionMap {
public:
  explicit RegionMap(bool IsKernel) : IsKernel(IsKernel) {}

  Footprint footprintOf(const MemoryAccess &Access) {
    Regions Touched = 0;
    for (const Value *Object : objectsOf(Access.Address))
      Touched |= regionsOf(Object);
    const auto *Update = dyn_cast<AtomicRMWInst>(Access.At);
    if (Update && Update->use_empty() &&
        Update->getOperation() == AtomicRMWInst::Add)
      return {0, 0, Touched};
    return Access.Flags & Site::Writes ? Footprint{0, Touched}
                                       : Footprint{Touched};
  }

private:
  Regions regionsOf(const Value *Object) {
    if (isPrivate(Object))
      return 0;
    if (const auto *Global = dyn_cast<GlobalVariable>(Object)) {
      if (Global->getAddressSpace() != SharedSpace)
        return Global->getAddressSpace() == ConstantSpace ? 0 : GlobalMemory;
      if (Global->isDeclaration())
        return DynamicShared;
      return Regions(4)
             << Numbers.try_emplace(Global, Numbers.size()).first->second % 62;
    }
    // The host cannot pass the address of shared memory.
    return IsKernel && isa<Argument>(Object) ? GlobalMemory : Anywhere;
  }

  bool IsKernel;
  DenseMap<const Value *, unsigned> Numbers;
};

/// Clang drops the scope of an atomic for NVPTX, so only the name of the
/// function that it came from tells.
bool isInBlockScopedFunction(const Instruction &I) {
  for (const DILocation *At = I.getDebugLoc(); At; At = At->getInlinedAt())
    if (const StringRef Name = At->getScope()->getSubprogram()->getName();
        Name.starts_with("atomic") && Name.ends_with("_block") &&
        Name.count('_') == 1)
      return true;
  return false;
}

uint32_t atomicFlagsOf(const Instruction &I) {
  if (!I.isAtomic())
    return 0;
  uint32_t Flags = Site::Atomic;
  AtomicOrdering Order = AtomicOrdering::Monotonic;
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    Order = Update->getOrdering();
    Flags |=
        Update->getOperation() == AtomicRMWInst::Xchg ? Site::Replaces : 0u;
  } else if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
    Order = Swap->getSuccessOrdering();
    Flags |= Site::Compares;
  } else {
    Order = isa<LoadInst>(I) ? cast<LoadInst>(I).getOrdering()
                             : cast<StoreInst>(I).getOrdering();
  }
  // Clang makes CUDA's relaxed updates sequentially consistent.
  if (!isa<LoadInst, StoreInst>(I) &&
      Order == AtomicOrdering::SequentiallyConsistent)
    Order = AtomicOrdering::Monotonic;
  return Flags |
         (isAcquireOrStronger(Order) && !isa<StoreInst>(I) ? Site::Acquires
                                                           : 0u) |
         (isReleaseOrStronger(Order) && !isa<LoadInst>(I) ? Site::Releases
                                                          : 0u) |
         (isInBlockScopedFunction(I) ? Site::BlockScoped : 0u);
}

} // namespace

bool isBlockBarrier(const Instruction &I) {
  if (runtimeName(I) != "barrier")
    return false;
  const auto *Threads = dyn_cast<ConstantInt>(I.getOperand(3));
  return Threads && Threads->isZero();
}

bool isPlainBarrier(const Instruction &I) {
  using namespace PatternMatch;
  return isBlockBarrier(I) &&
         match(I.getOperand(1), m_SpecificInt(uint32_t(BarrierKind::Sync))) &&
         match(I.getOperand(2), m_Zero());
}

std::vector<MemoryAccess> accessesOf(Function &F) {
  std::vector<MemoryAccess> Found;
  for (Instruction &I : instructions(F)) {
    for (const InstructionAccess &Each : accessesOf(I)) {
      const uint32_t Flags = (Each.Reads ? Site::Reads : 0u) |
                             (Each.Writes ? Site::Writes : 0u) |
                             (isa<MemIntrinsic>(I) ? Site::Copies : 0u) |
                             (I.isVolatile() ? Site::Volatile : 0u) |
                             atomicFlagsOf(I) | siteFlagsOf(I);
      if (!all_of(objectsOf(Each.Address), isPrivate))
        Found.push_back(
            {&I, Each.Address, Each.Size, Each.Alignment, Flags, Each.Stored});
    }
  }
  return Found;
}

SmallSetVector<BasicBlock *, 4>
markCommunication(Function &F, bool IsKernel, const LoopInfo &Loops,
                  MutableArrayRef<MemoryAccess> Accesses) {
  constexpr Footprint Everything{Anywhere, Anywhere};
  RegionMap Map(IsKernel);
  DenseMap<const Instruction *,
           SmallVector<std::pair<MemoryAccess *, Footprint>, 1>>
      ByInstruction;
  // Of each loop, by the block that leads into it.
  DenseMap<const BasicBlock *, Footprint> Ahead;
  for (MemoryAccess &Each : Accesses) {
    const Footprint Own = Map.footprintOf(Each);
    ByInstruction[Each.At].emplace_back(&Each, Own);
    for (const Loop *Around = Loops.getLoopFor(Each.At->getParent()); Around;
         Around = Around->getParentLoop())
      Ahead[Around->getLoopPreheader()] |= Own;
  }

  SmallSetVector<BasicBlock *, 4> Preheaders;
  // Since the last barrier or step, and since the last barrier alone.
  DenseMap<const BasicBlock *, Footprint> AtEnd, AllAtEnd;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock &Block : F) {
      Footprint Done =
          Block.isEntryBlock() && !IsKernel ? Everything : Footprint();
      Footprint All = Done;
      bool Rejoins =
          Block.hasNPredecessorsOrMore(2) && !Loops.isLoopHeader(&Block);
      for (const BasicBlock *Before : predecessors(&Block)) {
        Done |= AtEnd.lookup(Before);
        All |= AllAtEnd.lookup(Before);
        Rejoins |= Loops.getLoopDepth(Before) > Loops.getLoopDepth(&Block);
      }
      // A step inside a branch or a loop did not hold the lanes that were not
      // in it.
      if (Rejoins)
        Done |= All;
      for (const Instruction &I : Block) {
        if (isBlockBarrier(I))
          All = Done = {};
        else if (callsDeviceCode(I))
          All = Done = Everything;
        for (const auto &[Access, Own] : ByInstruction.lookup(&I)) {
          if (Done.conflictsWith(Own)) {
            Access->Flags |= Site::Steps;
            Done = {};
          }
          Done |= Own;
          All |= Own;
        }
      }
      const Footprint Body = Ahead.lookup(&Block);
      if (Done.conflictsWith(Body) && !Body.conflictsWith(Body)) {
        Preheaders.insert(&Block);
        Done = {};
      }
      const Footprint Known = AtEnd[&Block];
      const Footprint AllKnown = AllAtEnd[&Block];
      Changed |= (AtEnd[&Block] |= Done) != Known;
      Changed |= (AllAtEnd[&Block] |= All) != AllKnown;
    }
  return Preheaders;
}

/// The instructions that a thread can run from \p Pause, or from the start if
/// that is null, before it comes to the next pause.
static SmallVector<const Instruction *>
reachedFrom(const Function &F, const Instruction *Pause,
            function_ref<bool(const Instruction &)> IsPause) {
  SmallVector<const Instruction *> Reached;
  SetVector<const Instruction *> Starts;
  Starts.insert(Pause ? Pause->getNextNode() : &F.front().front());
  for (size_t Next = 0; Next < Starts.size(); ++Next)
    for (const Instruction *I = Starts[Next]; I && !IsPause(*I);
         I = I->getNextNode()) {
      Reached.push_back(I);
      if (I->isTerminator())
        for (const BasicBlock *After : successors(I))
          Starts.insert(&After->front());
    }
  return Reached;
}

static SmallVector<Instruction *>
startsOf(Function &F, function_ref<bool(const Instruction &)> IsPause) {
  SmallVector<Instruction *> Starts = {nullptr};
  for (Instruction &I : instructions(F))
    if (IsPause(I))
      Starts.push_back(&I);
  return Starts;
}

static DenseMap<const Instruction *, Footprint> footprintsOf(Function &Kernel) {
  RegionMap Map(/*IsKernel=*/true);
  DenseMap<const Instruction *, Footprint> Found;
  for (const MemoryAccess &Each : accessesOf(Kernel))
    Found[Each.At] |= Map.footprintOf(Each);
  return Found;
}

SmallVector<Instruction *>
conflictFreeStarts(Function &Kernel,
                   function_ref<bool(const Instruction &)> IsPause) {
  const auto Footprints = footprintsOf(Kernel);
  SmallVector<Instruction *> Starts = startsOf(Kernel, IsPause);
  erase_if(Starts, [&](const Instruction *Start) {
    Footprint Done;
    for (const Instruction *I : reachedFrom(Kernel, Start, IsPause)) {
      const Footprint Own = Footprints.lookup(I);
      if (Done.conflictsWith(Own) || Own.Read & Own.Written)
        return true;
      Done |= Own;
    }
    return false;
  });
  return Starts;
}

static bool mayHideWrite(const Instruction &I) {
  if (runtimeName(I) == "collective")
    return Collective(cast<ConstantInt>(I.getOperand(1))->getZExtValue()) ==
           Collective::Matrix;
  return callsDeviceCode(I) ||
         (takesSite(I) &&
          !is_contained({"shift", "step", "texture"}, runtimeName(I)));
}

DenseSet<const Instruction *> besideSharedWrites(Function &Kernel) {
  const auto Footprints = footprintsOf(Kernel);
  const auto Writes = [&](const Instruction *I) {
    const Footprint Own = Footprints.lookup(I);
    return (Own.Written | Own.Updated) & ~GlobalMemory || mayHideWrite(*I);
  };
  DenseSet<const Instruction *> Found;
  for (const Instruction *Start : startsOf(Kernel, isPlainBarrier))
    if (const auto Reached = reachedFrom(Kernel, Start, isPlainBarrier);
        any_of(Reached, Writes))
      Found.insert_range(Reached);
  return Found;
}

} // namespace warptidy::emulator
