// Puts the probes into a kernel: at what the finding is about, and at every
// wait and loop, which must all be bounded.

#include "confirm/ir/ArrayProbes.h"
#include "confirm/ir/PtxProbes.h"
#include "confirm/job/Plan.h"
#include "cuda/Barriers.h"
#include "cuda/SpecialRegisters.h"
#include "emulator/retarget/Ir.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace warptidy::device {
namespace {

StringRef intrinsicName(const Instruction &Step) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Step);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  return Name.consume_front("llvm.nvvm.") ? Name : "";
}

/// The operand that is the mask of an intrinsic for a warp operation.
Value *maskOf(Instruction &Step, const PtxStatement &Ptx) {
  const bool IsForWarp =
      Ptx.has("warp") ||
      is_contained({"shfl", "vote", "match", "redux"}, Ptx.Opcode.front());
  if (!IsForWarp || Ptx.lacksMask() || !isa<IntrinsicInst>(Step))
    return nullptr;
  const Type *Result = Step.getType();
  const unsigned Results = Result->isStructTy() ? Result->getStructNumElements()
                                                : !Result->isVoidTy();
  return Step.getOperand(Ptx.Operands.back().Number - Results);
}

/// No texture is bound, so a fetch gives a small number that follows from where
/// it reads.
Value *madeUpTexel(CallInst &Fetch) {
  IRBuilder<> B(&Fetch);
  Value *Sum = B.getInt32(0);
  for (Value *Each : Fetch.args())
    if (Each->getType()->isIntegerTy(32))
      Sum = B.CreateAdd(Sum, Each);
    else if (Each->getType()->isFloatTy())
      Sum = B.CreateAdd(
          Sum, emulator::convertToInteger(B, Each, B.getInt32Ty(), true));
  Value *Number = B.CreateURem(Sum, B.getInt32(61));
  const auto As = [&](Type *T) {
    return T->isFloatingPointTy() ? B.CreateUIToFP(Number, T)
                                  : B.CreateZExtOrTrunc(Number, T);
  };
  auto *Channels = dyn_cast<StructType>(Fetch.getType());
  if (!Channels)
    return As(Fetch.getType());
  Value *Texel = PoisonValue::get(Channels);
  for (const auto [Index, Each] : enumerate(Channels->elements()))
    Texel = B.CreateInsertValue(Texel, As(Each), Index);
  return Texel;
}

void removeImages(Module &Code) {
  for (Function &Each : Code)
    for (Instruction &Step : make_early_inc_range(instructions(Each))) {
      if (isImageAccess(Step) && !Step.getType()->isVoidTy())
        Step.replaceAllUsesWith(madeUpTexel(cast<CallInst>(Step)));
      else if (intrinsicName(Step).starts_with("texsurf.handle"))
        Step.replaceAllUsesWith(Constant::getNullValue(Step.getType()));
      else if (!isImageAccess(Step))
        continue;
      Step.eraseFromParent();
    }
}

/// Every 256th iteration of a function's loops asks whether it may go on.
void boundLoops(Function &Code) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(Code, Edges);
  if (Edges.empty())
    return;
  IRBuilder<> B(&Code.front(), Code.front().begin());
  AllocaInst *Iterations = B.CreateAlloca(B.getInt8Ty());
  B.CreateStore(B.getInt8(0), Iterations);
  for (const BasicBlock *Header :
       SetVector<const BasicBlock *>(from_range, make_second_range(Edges))) {
    auto *Start = const_cast<BasicBlock *>(Header);
    B.SetInsertPoint(Start, Start->getFirstInsertionPt());
    Value *Count =
        B.CreateAdd(B.CreateLoad(B.getInt8Ty(), Iterations), B.getInt8(1));
    B.CreateStore(Count, Iterations);
    Value *HasWrapped = B.CreateIsNull(Count);
    B.SetInsertPoint(
        SplitBlockAndInsertIfThen(HasWrapped, B.GetInsertPoint(), false));
    probe(B, "Tick");
  }
}

class Instrumenter {
public:
  Instrumenter(const Module &Code, const Signature &Takes, const Target &Wanted)
      : Takes(Takes), Wanted(Wanted) {
    // Inside a macro the columns need not agree.
    for (const Function &Each : Code)
      KnowsColumn |= any_of(instructions(Each), [&](const Instruction &Step) {
        return shiftKindOf(Step) && isInColumn(Step);
      });
  }

  Error visit(Instruction &Step) {
    const StringRef Name = intrinsicName(Step);
    IRBuilder<> B(&Step);
    const PtxCall Call(Step);
    const ArrayRef<PtxStatement> Ptx = Call.Statements;
    const auto Barrier = Ptx.empty() ? std::nullopt : barrierOf(Ptx.back());
    const bool IsForBlock = Barrier && Barrier->Scope == BarrierScope::Block;
    StringRef RegisterName = Name;
    const auto Special = RegisterName.consume_front("read.ptx.sreg.")
                             ? findRegister(RegisterName)
                             : std::nullopt;
    if (IsForBlock && Barrier->Vote) {
      probe(B, "VotingBarrier", {barrierSite(Step)});
    } else if (IsForBlock && Ptx.size() == 1) {
      probe(B, "Barrier", {barrierSite(Step)});
      Step.eraseFromParent();
    } else if (Value *Mask = Ptx.empty() ? nullptr : maskOf(Step, Ptx[0])) {
      watchWarpCall(Step, Mask, Ptx[0]);
    } else if (Special && (Special->Which == Register::BlockIndex ||
                           Special->Which == Register::GridExtent)) {
      Step.replaceAllUsesWith(probe(
          B, Special->Which == Register::BlockIndex ? "BlockIndex" : "GridSize",
          {B.getInt32(Special->Axis)}, B.getInt32Ty()));
      Step.eraseFromParent();
    } else if (Name == "exit" ||
               (isa<ReturnInst>(Step) &&
                Step.getFunction()->getName() == KernelSymbol)) {
      probe(B, "Exit");
    } else {
      if (Wanted.Asks == Question::Shift)
        watchShift(Step);
      if (Wanted.Asks == Question::Bounds || Wanted.Asks == Question::Unwritten)
        if (Error Failure = watchArray(Step, Call, Wanted, [&](ProbeSite Site) {
              return addSite(Step, std::move(Site), true);
            }))
          return Failure;
      if (isAboutAccesses(Wanted.Asks) ||
          Wanted.Asks == Question::CopyInFlight) {
        watchAccess(Step);
        watchPtxAccesses(Call, [&](ProbeSite::KindTy Kind, Value *Object) {
          return choose(Step, Kind, Object);
        });
      }
      return guardPtxWaits(Call, [&] { return barrierSite(Step); });
    }
    return Error::success();
  }

  std::vector<ProbeSite> Sites;
  bool FoundTarget = false;

private:
  std::optional<unsigned> lineInSpans(const Instruction &Step) const {
    for (const Span &Each : Wanted.Spans)
      if (const std::optional<unsigned> Line = lineWithin(Step, Each))
        return Line;
    return std::nullopt;
  }

  bool isInColumn(const Instruction &Step) const {
    return Step.getDebugLoc() && Step.getDebugLoc().getCol() == Wanted.Column &&
           lineInSpans(Step) == Step.getDebugLoc().getLine();
  }

  /// The innermost line outside the headers that come with a compiler.
  static unsigned usersLine(const Instruction &Step) {
    const DILocation *At = Step.getDebugLoc();
    while (At && At->getInlinedAt() &&
           (At->getScope()->getSubprogram()->getName().starts_with("__") ||
            At->getFilename().contains("cooperative_groups") ||
            At->getFilename().contains("/cuda/barrier") ||
            At->getFilename().contains("/cuda/pipeline")))
      At = At->getInlinedAt();
    return At ? At->getLine() : 0;
  }

  Value *addSite(const Instruction &Step, ProbeSite Site, bool IsTarget) {
    FoundTarget |= IsTarget;
    Sites.push_back(std::move(Site));
    return ConstantInt::get(Type::getInt32Ty(Step.getContext()),
                            siteCode(Sites.size() - 1, IsTarget));
  }

  Value *barrierSite(const Instruction &Step) {
    const std::optional<unsigned> Line = lineInSpans(Step);
    return addSite(Step, {ProbeSite::Barrier, Line.value_or(usersLine(Step))},
                   Wanted.Asks == Question::Divergence &&
                       Line.has_value() != Wanted.Elsewhere);
  }

  void watchWarpCall(Instruction &Step, Value *Mask, const PtxStatement &Ptx) {
    const std::optional<unsigned> Line = lineInSpans(Step);
    const ProbeSite Site{ProbeSite::WarpCall, Line.value_or(usersLine(Step)),
                         true, true};
    // The lanes that `__activemask()` names are there by definition.
    auto *Query = dyn_cast<Instruction>(Mask);
    const bool TakesWhoIsThere = Query && intrinsicName(*Query) == "activemask";
    if (Line && Wanted.Asks == Question::Convergence) {
      Instruction &Moment = TakesWhoIsThere ? *Query : Step;
      IRBuilder<> B(&Moment);
      probe(B, "BeforeWarpCall", {addSite(Step, Site, true)});
      B.SetInsertPoint(Moment.getNextNode());
      probe(B, "After");
    }
    if (TakesWhoIsThere && Query->getParent() == Step.getParent() &&
        Wanted.Asks != Question::AbsentSource)
      return;
    IRBuilder<> B(&Step);
    const bool Shuffles = Ptx.is("shfl");
    const auto Operand = [&](unsigned Index) {
      return Shuffles ? Step.getOperand(Index) : B.getInt32(0);
    };
    probe(
        B, "Meet",
        {addSite(Step, Site,
                 Line && is_contained({Question::Mask, Question::AbsentSource},
                                      Wanted.Asks)),
         Mask, B.getInt32(Shuffles ? Word(Ptx.shuffleMode()) : NoShuffle),
         Operand(2), Operand(3)});
  }

  void watchShift(Instruction &Step) {
    const std::optional<ProbeSite::KindTy> Kind = shiftKindOf(Step);
    const std::optional<unsigned> Line =
        Kind ? lineInSpans(Step) : std::nullopt;
    if (!Line || (KnowsColumn && !isInColumn(Step)))
      return;
    IRBuilder<> B(Step.getNextNode());
    const unsigned Bits = Step.getType()->getIntegerBitWidth();
    probe(B, "Shift",
          {addSite(Step, {*Kind, *Line, false, false, "", Bits}, true),
           B.getInt32(Bits), B.CreateZExt(Step.getOperand(0), B.getInt64Ty()),
           B.CreateSExt(Step.getOperand(1), B.getInt64Ty()),
           B.CreateZExt(&Step, B.getInt64Ty())});
  }

  std::string nameOf(const Value &Object) const {
    if (isa<GlobalVariable>(Object))
      return emulator::sourceNameOf(Object.getName());
    const auto *Passed = dyn_cast<Argument>(&Object);
    return Passed && Passed->getParent()->getName() == KernelSymbol
               ? Takes.Parameters[Passed->getArgNo()].Name
               : "";
  }

  /// All `extern __shared__` arrays are one, whatever their names.
  bool isAnother(const Value &Object) const {
    const auto *Variable = dyn_cast<GlobalVariable>(&Object);
    return !Wanted.Object.empty() && !(Variable && Variable->isDeclaration()) &&
           !is_contained({std::string(), Wanted.Object}, nameOf(Object));
  }

  /// Adds a site if the finding is about the access. \p Object may be null.
  std::optional<WatchedSite> choose(Instruction &Step, ProbeSite::KindTy Kind,
                                    Value *Object) {
    const auto LineAs = [&](const Span &Lines, bool ShouldRead) {
      return (Kind == ProbeSite::Read) == ShouldRead ? lineWithin(Step, Lines)
                                                     : std::nullopt;
    };
    const auto Earlier = LineAs(Wanted.Spans.front(), Wanted.EarlierReads),
               Later = LineAs(Wanted.Spans.back(), Wanted.LaterReads);
    // On a GPU the locals of different threads have the same addresses.
    if ((!Earlier && !Later) ||
        (Object && (isAnother(*Object) ||
                    any_of(emulator::objectsOf(Object), emulator::isPrivate))))
      return std::nullopt;
    const ProbeSite Site{Kind, Earlier ? *Earlier : *Later, Earlier.has_value(),
                         Later.has_value(), Object ? nameOf(*Object) : ""};
    IRBuilder<> B(&Step);
    return WatchedSite{addSite(Step, Site, true), Site.Object.empty()
                                                      ? B.getInt64(0)
                                                      : asNumber(B, Object)};
  }

  void watchAccess(Instruction &Step) {
    bool Watched = false;
    IRBuilder<> B(&Step);
    for (const emulator::InstructionAccess &Each : emulator::accessesOf(Step)) {
      const std::optional<WatchedSite> Site =
          choose(Step,
                 !Each.Writes ? ProbeSite::Read
                 : Each.Reads ? ProbeSite::Atomic
                              : ProbeSite::Write,
                 getUnderlyingObject(Each.Address, /*MaxLookup=*/0));
      if (!Site)
        continue;
      probe(B, "Before",
            {Site->Code, asNumber(B, Each.Address), Site->Base,
             B.CreateZExtOrTrunc(Each.Size, B.getInt32Ty())});
      Watched = true;
    }
    if (!Watched)
      return;
    // So that it stays between its probes.
    if (auto *Load = dyn_cast<LoadInst>(&Step))
      Load->setVolatile(true);
    else if (auto *Store = dyn_cast<StoreInst>(&Step))
      Store->setVolatile(true);
    B.SetInsertPoint(Step.getNextNode());
    probe(B, "After");
  }

  const Signature &Takes;
  const Target &Wanted;
  bool KnowsColumn = false;
};

} // namespace

Expected<std::vector<ProbeSite>> instrument(Module &Isolated,
                                            const Signature &Takes,
                                            const Target &Wanted,
                                            StringRef ProbesFile) {
  removeImages(Isolated);
  Instrumenter Probes(Isolated, Takes, Wanted);
  for (Function *Code : to_vector(make_pointer_range(Isolated))) {
    if (Code->isDeclaration())
      continue;
    separateStatements(*Code);
    for (Instruction *Step : to_vector(make_pointer_range(instructions(*Code))))
      if (Error Failure = Probes.visit(*Step))
        return Failure;
    boundLoops(*Code);
  }
  if (!Probes.FoundTarget)
    return createStringError("the compiled kernel has nothing to watch there");
  StripDebugInfo(Isolated);
  if (Error Failure = linkLibrary(Isolated, ProbesFile))
    return Failure;
  Isolated.getNamedGlobal(PlanSymbol)->setExternallyInitialized(true);
  return std::move(Probes.Sites);
}

} // namespace warptidy::device
