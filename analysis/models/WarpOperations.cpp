// Shuffles, votes and `__syncwarp`.

#include "analysis/models/DeviceModel.h"

using namespace clang;

namespace warptidy {

/// The call is valid until the next one is made, and null if none is recorded.
WarpCall *DeviceModel::meet(WarpCall::KindTy Kind, Value Mask, StringRef Name,
                            const Stmt *Where) {
  M.Trace.ReadsThreadIndex[0] = true;
  if (!M.recording())
    return nullptr;
  if (Mask)
    Mask = Values.convert(Mask, UInt32);
  // A shuffle or a vote makes lanes meet, and orders no memory.
  if (Mask && Kind == WarpCall::Meet)
    M.warpBarrier(Where, Mask);
  return &M.Trace.WarpCalls.emplace_back(WarpCall{
      M.event(Where), Kind, Mask, nullptr, Name, M.LibraryCall != nullptr});
}

Value DeviceModel::shuffle(WarpCall *Call, ShuffleMode Mode, Value Data,
                           Value Lane, Value Width, Interval Bounds) {
  if (!Call)
    return Data;
  if (!Lane->isConcrete() || !Width->isConstant() ||
      !Interval{1, WarpSize}.contains(Width->Offset) ||
      !llvm::isPowerOf2_64(Width->Offset)) {
    const bool Broadcast = Mode == ShuffleMode::Index && Width->is(WarpSize);
    return Data->Uniform
               ? Data
               : Values.function(
                     origin::Exchanged, Values.freshTag(),
                     {Broadcast ? M.warp() : Values.threadNumber(), Lane},
                     Bounds);
  }

  const Value Source = Call->Source = Values.tabulate([&](unsigned Thread) {
    const int From = shuffleSource(Mode, laneOf(Thread), Lane->at(Thread),
                                   shuffleBounds(Mode, Width->Offset));
    return From < 0 ? Thread : warpOf(Thread) * WarpSize + From;
  });
  const ThreadSet &Present = M.Now.Path->Threads;
  ThreadSet Spoilt;
  bool Inherited = false;
  for (const unsigned Thread : Present) {
    const unsigned From = Source->at(Thread);
    const bool Named = !Call->Mask || !Call->Mask->isConcrete() ||
                       namesLane(Call->Mask, Thread, From);
    const bool Carried = Data->Garbage && Data->Garbage->Threads.contains(From);
    Inherited |= Carried;
    if (Carried || !Named || !Present.contains(From))
      Spoilt.insert(Thread);
  }

  // Index arithmetic stays exact when it is passed round.
  const Value Shared = Values.symbolicPart(Data);
  if (Shared->Uniform && Spoilt.empty())
    return Values.add(Shared, Values.tabulate([&](unsigned Thread) {
      return Data->at(
          std::min<int64_t>(Source->at(Thread), Values.threads() - 1));
    }));
  const unsigned Cause =
      Inherited ? Data->Garbage->Cause : M.Trace.WarpCalls.size() - 1;
  Call->Data = Data;
  return Call->Result =
             Values.symbol({origin::Exchanged, Values.freshTag(), Source,
                            Bounds, nullptr, Values.undefined(Spoilt, Cause)});
}

Value DeviceModel::activeMask() {
  const Value Mask = Values.symbol(
      {origin::Vote, Values.freshTag(), M.warp(), UInt32.range()});
  M.Trace.ActiveMasks.insert(Mask);
  return Mask;
}

Value DeviceModel::vote(VoteMode Mode, Value Mask, Value Predicate) {
  const bool Counts = Mode != VoteMode::Reduce && Mode != VoteMode::Match;
  if (Counts)
    Predicate = Values.truth(Predicate);
  if (!Mask)
    Mask = Values.constant(FullWarp);
  if (Counts && Mode != VoteMode::Ballot && Predicate->Uniform)
    return Predicate;
  if (!Counts || !Predicate->isConcrete() || !Mask->isConcrete() ||
      !M.Now.Path->Exact)
    return Values.function(
        origin::Vote, Values.freshTag(),
        {Mode == VoteMode::Match ? Values.threadNumber() : M.warp(), Mask},
        Counts && Mode != VoteMode::Ballot ? Interval{0, 1} : Interval());

  const ThreadSet &Present = M.Now.Path->Threads;
  const ThreadSet Ayes = Present & Values.mayBe(Predicate, true);
  return Values.tabulate([&](unsigned Thread) -> int64_t {
    const uint32_t Named = Mask->at(Thread);
    const uint32_t Ballot = Ayes.lanes(warpOf(Thread)) & Named;
    if (Mode == VoteMode::Ballot)
      return Ballot;
    return Mode == VoteMode::Any
               ? Ballot != 0
               : Ballot == (Present.lanes(warpOf(Thread)) & Named);
  });
}

Value DeviceModel::callOnWarp(const Intrinsic &Row,
                              const CallDescription &Call) {
  if (Row.Kind == Intrinsic::ActiveMask)
    return activeMask();
  ArrayRef<Value> Arguments = Call.Arguments;
  Value Mask = nullptr;
  if (Row.Masked)
    Mask = Arguments.empty() ? Values.constant(FullWarp)
                             : Arguments.consume_front();
  if (Row.Kind == Intrinsic::MeetWarp) {
    meet(WarpCall::Meet, Mask, Row.Name, Call.Where);
    return Mask;
  }
  if (Row.Kind == Intrinsic::Vote) {
    if (Arguments.empty() || Call.Written.back()->isGLValue())
      return nullptr;
    meet(WarpCall::Vote, Mask, Row.Name, Call.Where);
    return vote(static_cast<VoteMode>(Row.Detail), Mask, Arguments[0]);
  }

  if (Arguments.size() < 2)
    return nullptr;
  const Value Result = shuffle(
      meet(WarpCall::Shuffle, Mask, Row.Name, Call.Where),
      static_cast<ShuffleMode>(Row.Detail),
      Call.Result ? Mem.summary(Arguments[0]) : Arguments[0], Arguments[1],
      Arguments.size() > 2 ? Arguments[2] : Values.constant(WarpSize),
      M.Layout.range(Call.Where->getType()));
  if (!Call.Result)
    return Result;
  Mem.clobber(Call.Result, Result);
  return Call.Result;
}

} // namespace warptidy
