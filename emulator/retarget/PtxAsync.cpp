// PTX's asynchronous copies, mbarriers and clusters.

#include "emulator/retarget/Ptx.h"

using namespace llvm;

namespace warptidy::emulator {

static constexpr uint32_t CopySide = Site::Async | Site::Copies | Site::Pastes;
static constexpr uint32_t Waiting = Site::Steps | Site::Meets | Site::Stateless;
static constexpr uint32_t MBarrierUpdate =
    Waiting | Site::Atomic | Site::Reads | Site::Writes;

Value *PtxTranslator::flaggedHook(StringRef Name, uint32_t Flags, Type *Result,
                                  ArrayRef<Value *> Arguments) {
  CallInst *Call = callHook(B, Name, Result, Arguments);
  addSiteFlags(*Call, Flags);
  return Call;
}

Value *PtxTranslator::mbarrierStep(MBarrierStep Step, Value *Address,
                                   Value *Given, uint32_t Ordering) {
  const uint32_t Flags = Step == MBarrierStep::Init ? Site::Steps | Site::Writes
                         : Step == MBarrierStep::Test
                             ? Waiting | Site::Atomic | Site::Reads
                             : MBarrierUpdate;
  return flaggedHook(
      "mbarrier", Flags, B.getInt64Ty(),
      {B.getInt32(uint32_t(Step)), Address, Given, B.getInt32(Ordering)});
}

void PtxTranslator::startCopy(Value *To, Value *From, Value *Size, Value *Used,
                              CopyQueue Queue) {
  flaggedHook("copy", CopySide | Site::Writes, B.getVoidTy(),
              {flaggedHook("site", CopySide | Site::Reads, B.getPtrTy()), To,
               From, Size, Used, B.getInt32(uint32_t(Queue))});
}

void PtxTranslator::plainCopy() {
  ignore({"cg"});
  Failed |= !takeShared() || !take("global");
  Value *Size = read(2, Word), *Used = Size;
  // The next operand is the source's size, or says whether to ignore the
  // source.
  if (Operands.size() > 3u + Current->has("L2::cache_hint"))
    Used = Predicates.contains(operand(3).Text.rtrim("0123456789"))
               ? B.CreateSelect(read(3, Predicate), B.getInt32(0), Size)
               : read(3, Word);
  startCopy(genericAddress(0, true), genericAddress(1, false), Size, Used,
            CopyQueue::Plain);
}

void PtxTranslator::bulkCopy() {
  // The space of the destination is named first.
  const auto TakeSpace = [&] {
    auto *Space = find_if(Modifiers, [](StringRef Each) {
      return Each == "global" || Each.starts_with("shared");
    });
    const bool IsNamed = Space != Modifiers.end();
    const bool IsShared = IsNamed && *Space != "global";
    Failed |= !IsNamed;
    if (IsNamed)
      Modifiers.erase(Space);
    return IsShared;
  };
  Value *To = genericAddress(0, TakeSpace());
  Value *From = genericAddress(1, TakeSpace());
  Value *Size = read(2, Word);
  if (take("bulk_group"))
    return startCopy(To, From, Size, Size, CopyQueue::Bulk);
  Failed |= !take("mbarrier::complete_tx::bytes");
  const bool Multicasts = take("multicast::cluster");
  flaggedHook(
      "counted_copy", CopySide | Site::Writes | Site::Steps, B.getVoidTy(),
      {flaggedHook("site", CopySide | Site::Reads, B.getPtrTy()),
       flaggedHook("site", MBarrierUpdate, B.getPtrTy()), To, From, Size,
       genericAddress(3, true), B.getInt32(Multicasts),
       Multicasts ? B.CreateAnd(read(4, Word), UINT16_MAX) : B.getInt32(0)});
}

bool PtxTranslator::asyncCopy() {
  if (Opcode == "createpolicy") {
    Modifiers.clear();
    return produce(B.getInt64(0));
  }
  if (Opcode != "cp" || !take("async"))
    return false;
  ignoreCacheHints();
  const bool IsBulk = take("bulk");
  Value *Queue =
      B.getInt32(uint32_t(IsBulk ? CopyQueue::Bulk : CopyQueue::Plain));
  const auto Commit = [&] {
    callHook(B, "commit_copies", B.getVoidTy(), {Queue});
  };
  const auto Await = [&](Value *Spared) {
    flaggedHook("await_copies", Site::Steps, B.getVoidTy(),
                {Queue, Spared, B.getInt32(take("read"))});
  };
  if (take("commit_group")) {
    Commit();
  } else if (take("wait_group")) {
    Await(read(0, Word));
  } else if (take("wait_all")) {
    Commit();
    Await(B.getInt32(0));
  } else if (take("mbarrier") && take("arrive")) {
    mbarrierStep(MBarrierStep::TrackCopies, genericAddress(0, takeShared()),
                 B.getInt32(take("noinc")));
  } else if (take("prefetch")) {
    take("global");
  } else if (IsBulk) {
    bulkCopy();
  } else {
    plainCopy();
  }
  return true;
}

bool PtxTranslator::mbarrier() {
  if (Opcode != "mbarrier")
    return false;
  if (take("pending_count"))
    return produce(read(1, Word));
  const bool IsShared = takeShared();
  const uint32_t Ordering =
      take("relaxed") ? 0 : Site::Acquires | Site::Releases;
  ignore({"acquire", "release", "cta", "cluster", "noComplete"});

  if (takeOneOf({"test_wait", "try_wait"}) >= 0) {
    Value *Parity =
        take("parity")
            ? read(2, Word)
            : B.CreateTrunc(B.CreateLShr(read(2, Long), TokenParityShift),
                            B.getInt32Ty());
    return produce(mbarrierStep(MBarrierStep::Test, genericAddress(1, IsShared),
                                Parity, Ordering));
  }
  if (const int Drops = takeOneOf({"arrive", "arrive_drop"}); Drops >= 0) {
    Value *Address = genericAddress(1, IsShared), *Count = B.getInt32(1);
    if (take("expect_tx"))
      mbarrierStep(MBarrierStep::ExpectBytes, Address, read(2, Word));
    else if (Operands.size() > 2)
      Count = read(2, Word);
    return produce(
        mbarrierStep(Drops ? MBarrierStep::ArriveAndDrop : MBarrierStep::Arrive,
                     Address, Count, Ordering));
  }
  constexpr MBarrierStep Steps[] = {
      MBarrierStep::Invalidate, MBarrierStep::Init, MBarrierStep::ExpectBytes,
      MBarrierStep::CompleteBytes};
  const int Which = takeOneOf({"inval", "init", "expect_tx", "complete_tx"});
  Failed |= Which < 0;
  if (!Failed)
    mbarrierStep(Steps[Which], genericAddress(0, IsShared),
                 Which ? read(1, Word) : B.getInt32(0));
  return true;
}

bool PtxTranslator::clusterOperation() {
  if (Opcode == "barrier" && take("cluster")) {
    ignore({"aligned", "acquire", "release"});
    if (take("wait"))
      return flaggedHook("cluster_wait", Waiting, B.getVoidTy());
    Failed |= !take("arrive");
    return flaggedHook("cluster_arrive", Site::Steps, B.getVoidTy(),
                       {B.getInt32(take("relaxed") ? 0u : Site::Releases)});
  }
  if (Opcode != "mapa" && Opcode != "getctarank")
    return false;
  Type *Own = B.getPtrTy(takeShared() ? SharedSpace : 0);
  Value *Address =
      B.CreateAddrSpaceCast(B.CreateIntToPtr(read(1, Long), Own), B.getPtrTy());
  if (Opcode == "getctarank")
    return produce(callRuntime(B, "shared_rank", B.getInt32Ty(), {Address}));
  return produce(B.CreateAddrSpaceCast(
      callRuntime(B, "map_shared", B.getPtrTy(), {Address, read(2, Word)}),
      Own));
}

} // namespace warptidy::emulator
