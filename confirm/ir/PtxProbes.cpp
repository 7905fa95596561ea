#include "confirm/ir/PtxProbes.h"
#include "confirm/job/Plan.h"
#include "cuda/Barriers.h"
#include "emulator/retarget/Ir.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace warptidy::device {
namespace {

using emulator::MatrixOperation;

/// Of the statement's first address, or its second.
bool isShared(const PtxStatement &Statement, unsigned Which = 0) {
  for (const StringRef Part : Statement.Opcode)
    if ((Part == "global" || Part.starts_with("shared")) && !Which--)
      return Part != "global";
  return false;
}

const PtxOperand *firstAddress(const PtxStatement &Statement) {
  const auto Found = find_if(Statement.Operands, [](const PtxOperand &Each) {
    return Each.Kind == PtxOperand::Address;
  });
  return Found == Statement.Operands.end() ? nullptr : &*Found;
}

/// Of a load, a store or an atomic; 0 if it names no type.
unsigned bytesOf(const PtxStatement &Statement) {
  unsigned Bits = 0, Count = 1;
  for (StringRef Part : drop_begin(Statement.Opcode)) {
    const unsigned Packed = Part.consume_back("x2") ? 2 : 1;
    if (unsigned Number = 0; to_integer(Part.ltrim("busfv"), Number, 10))
      (Part.starts_with("v") ? Count : Bits) = Number * Packed;
  }
  return Count * Bits / 8;
}

CopyKind kindOfCopy(const PtxStatement &Statement) {
  if (!Statement.is("cp") || Statement.Operands.size() < 3 ||
      Statement.has("tensor") || Statement.has("reduce") ||
      Statement.has("prefetch"))
    return CopyKind::None;
  if (!Statement.has("bulk"))
    return CopyKind::Plain;
  if (Statement.has("bulk_group"))
    return CopyKind::Bulk;
  return Statement.Operands.size() > 3 ? CopyKind::Counted : CopyKind::None;
}

void watchCopy(const PtxCall &Ptx, const PtxStatement &Copy, CopyKind Kind,
               AccessChooser Choose) {
  const ArrayRef<PtxOperand> Operands = Copy.Operands;
  std::optional<WatchedSite> Site =
      Choose(ProbeSite::Write, Ptx.objectOf(Operands[0]));
  const bool IsSource = !Site;
  if (IsSource)
    Site = Choose(ProbeSite::Read, Ptx.objectOf(Operands[1]));
  if (!Site)
    return;
  IRBuilder<> B(&Ptx.Step);
  Value *To = Ptx.addressOf(B, Copy, Operands[0], isShared(Copy)),
        *From = Ptx.addressOf(B, Copy, Operands[1], isShared(Copy, 1)),
        *Size = Ptx.wordOf(B, Copy, Operands[2]), *Used = Size;
  if (Kind == CopyKind::Plain &&
      Operands.size() > 3u + Copy.has("L2::cache_hint")) {
    Used = Ptx.wordOf(B, Copy, Operands[3]);
    if (Ptx.isPredicate(Operands[3]))
      Used =
          B.CreateSelect(B.CreateICmpEQ(Used, B.getInt32(Operands[3].Negated)),
                         Size, B.getInt32(0));
  }
  Value *IsTaken = B.CreateIsNotNull(probe(
      B, "Copy",
      {Site->Code, IsSource ? From : To, Site->Base,
       B.CreateSelect(Ptx.runs(B, Copy), IsSource ? Used : Size, B.getInt32(0)),
       To, From, Size, Used, B.getInt32(Word(Kind))},
      B.getInt32Ty()));
  Instruction *Taken = nullptr, *Left = nullptr;
  SplitBlockAndInsertIfThenElse(IsTaken, &Ptx.Step, &Taken, &Left);
  Ptx.Step.moveBefore(Left->getIterator());
  B.SetInsertPoint(Taken);
  if (Kind == CopyKind::Counted)
    probe(B, "CountCopy", {Ptx.addressOf(B, Copy, Operands[3], true), Size});
}

/// Returns whether it is watched. A lane stands for one line of a matrix.
bool watchAccess(const PtxCall &Ptx, const PtxStatement &Access,
                 AccessChooser Choose) {
  const PtxOperand *Where = firstAddress(Access);
  const std::optional<MatrixOperation> Matrix =
      emulator::matrixOperationOf(Access);
  const bool IsAtomic = Access.is("atom") || Access.is("red");
  if (!Where || Access.has("local") || Access.has("param") ||
      Access.has("const") ||
      !(Matrix || IsAtomic || Access.is("ld") || Access.is("st")))
    return false;
  const std::optional<WatchedSite> Site =
      Choose(IsAtomic                       ? ProbeSite::Atomic
             : Where == &Access.Operands[0] ? ProbeSite::Write
                                            : ProbeSite::Read,
             Ptx.objectOf(*Where));
  if (!Site)
    return false;
  IRBuilder<> B(&Ptx.Step);
  Value *Address = Ptx.addressOf(B, Access, *Where, isShared(Access));
  Value *TakesPart = Ptx.runs(B, Access);
  unsigned Bytes = bytesOf(Access);
  if (Matrix) {
    Value *Lane = B.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
    unsigned Lines = 8 * Matrix->Words;
    Bytes = 16;
    if (Matrix->IsWmma) {
      const unsigned Bits = bitsOf(Matrix->Types[Matrix->Moved]);
      unsigned Length = Matrix->columns(Matrix->Moved);
      Lines = Matrix->rows(Matrix->Moved);
      if (Matrix->ByColumns)
        std::swap(Lines, Length);
      Bytes = Length * Bits / 8;
      Value *Stride = Access.Operands.size() > 2
                          ? Ptx.valueOf(B, Access, Access.Operands[2])
                          : B.getInt64(Length);
      Address = B.CreateAdd(
          Address,
          B.CreateMul(B.CreateZExt(Lane, B.getInt64Ty()),
                      B.CreateLShr(B.CreateMul(Stride, B.getInt64(Bits)), 3)));
    }
    TakesPart =
        B.CreateAnd(B.CreateICmpULT(Lane, B.getInt32(Lines)), TakesPart);
  }
  probe(B, "Before",
        {Site->Code, Address, Site->Base,
         B.CreateSelect(TakesPart, B.getInt32(Bytes), B.getInt32(0))});
  return true;
}

bool isTest(const PtxStatement &Statement) {
  return Statement.is("mbarrier") && Statement.Operands.size() > 2 &&
         (Statement.has("test_wait") || Statement.has("try_wait"));
}

bool usesCluster(const PtxStatement &Statement) {
  return Statement.is("mapa") || Statement.has("multicast::cluster") ||
         (Statement.is("barrier") && Statement.has("cluster"));
}

bool isForWholeWarp(const PtxStatement &Statement) {
  return is_contained({"mma", "wmma", "ldmatrix", "stmatrix", "movmatrix"},
                      Statement.Opcode.front());
}

/// Whether the call does nothing but \p Test, in a loop or not.
bool onlyWaits(const PtxCall &Ptx, const PtxStatement &Test) {
  return all_of(Ptx.Statements, [&](const PtxStatement &Each) {
    return &Each == &Test || isPure(Each) || Each.Kind == PtxStatement::Label ||
           is_contained({"bra", "nanosleep", "trap"}, Each.Opcode.front());
  });
}

void noteGroups(IRBuilderBase &B, const PtxCall &Ptx,
                const PtxStatement &Step) {
  Value *Kind =
      B.getInt32(Word(Step.has("bulk") ? CopyKind::Bulk : CopyKind::Plain));
  if (Step.has("commit_group") || Step.has("wait_all"))
    probe(B, "Commit", {Kind});
  if (Step.has("wait_all"))
    probe(B, "AwaitGroups", {Kind, B.getInt32(0)});
  if (Step.Operands.size() != 1)
    return;
  if (Step.has("wait_group"))
    probe(B, "AwaitGroups", {Kind, Ptx.wordOf(B, Step, Step.Operands[0])});
  if (Step.has("mbarrier"))
    probe(B, "TrackCopies",
          {Ptx.addressOf(B, Step, Step.Operands[0], isShared(Step))});
}

} // namespace

void watchPtxAccesses(const PtxCall &Ptx, AccessChooser Choose) {
  bool IsWatched = false;
  for (const PtxStatement &Each : Ptx.Statements)
    if (const CopyKind Kind = kindOfCopy(Each); Kind == CopyKind::None)
      IsWatched |= watchAccess(Ptx, Each, Choose);
    else if (Ptx.isOnly(Each))
      watchCopy(Ptx, Each, Kind, Choose);
  if (!IsWatched)
    return;
  // So that it stays between its probes.
  auto &Call = cast<CallInst>(Ptx.Step);
  if (const auto *Old = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    Call.setCalledOperand(
        InlineAsm::get(Old->getFunctionType(), Old->getAsmString(),
                       Old->getConstraintString(), /*hasSideEffects=*/true));
    Call.removeFnAttr(Attribute::Memory);
  }
  IRBuilder<> B(Call.getNextNode());
  probe(B, "After");
}

Error guardPtxWaits(const PtxCall &Ptx, function_ref<Value *()> AddBarrier) {
  if (any_of(Ptx.Statements, usesCluster))
    return createStringError(
        "the kernel uses its cluster, and an experiment runs one block");
  bool IsReplaced = false;
  for (const PtxStatement &Each : Ptx.Statements) {
    IRBuilder<> B(&Ptx.Step);
    const auto UnderGuard = [&] {
      if (Each.Guard)
        B.SetInsertPoint(
            SplitBlockAndInsertIfThen(Ptx.runs(B, Each), &Ptx.Step, false));
    };
    const std::optional<PtxBarrier> Barrier = barrierOf(Each);
    if (Each.is("cp") && Each.Operands.size() < 2) {
      UnderGuard();
      noteGroups(B, Ptx, Each);
    } else if (isTest(Each)) {
      if (!onlyWaits(Ptx, Each))
        return createStringError(
            "it waits for an mbarrier in inline PTX that does other work too");
      const bool IsLoop = any_of(Ptx.Statements, [](const PtxStatement &Other) {
        return Other.is("bra");
      });
      UnderGuard();
      probe(B, "AwaitPhase",
            {AddBarrier(),
             Ptx.addressOf(B, Each, Each.Operands[1], isShared(Each)),
             Ptx.valueOf(B, Each, Each.Operands[2]),
             B.getInt32(Each.has("parity")), B.getInt32(IsLoop)});
      IsReplaced = IsLoop && Ptx.Step.use_empty();
    } else if (Barrier && Barrier->Threads && !Barrier->Vote &&
               Ptx.isOnly(Each)) {
      UnderGuard();
      probe(B, "CountedBarrier",
            {AddBarrier(), Ptx.wordOf(B, Each, *Barrier->Number),
             Ptx.wordOf(B, Each, *Barrier->Threads),
             B.getInt32(Barrier->Waits)});
      IsReplaced = true;
    } else if (Each.is("setmaxnreg")) {
      // The probes need registers of their own.
      IsReplaced = Ptx.isOnly(Each);
    } else if (isForWholeWarp(Each) && !Each.Guard) {
      probe(B, "Converge");
    }
  }
  if (IsReplaced)
    Ptx.Step.eraseFromParent();
  return Error::success();
}

} // namespace warptidy::device
