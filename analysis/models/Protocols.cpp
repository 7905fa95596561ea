#include "analysis/models/Protocols.h"
#include "cuda/SharedMemory.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace warptidy {

using Step = ProtocolStep;

static constexpr unsigned MbarrierBytes = 8;

void Protocols::copy(Value To, Value From, Value Bytes, Completion By) {
  if (!M.Now.Path)
    return;
  M.HasCopied = true;
  const std::optional<int64_t> Known = Bytes->constantIn(M.Now.Path->Threads);
  const bool IsWhole =
      Known && Interval{1, 4 * MaxSharedBytes}.contains(*Known);
  if (!IsWhole || !To || !From)
    M.Trace.Open.insert(Undecided::UntracedAccess);
  M.onlyIf(M.Values.truth(Bytes), Where, [&] {
    for (const auto &[Address, Kind] : {std::pair(From, MemoryAccess::Read),
                                        std::pair(To, MemoryAccess::Write)})
      if (Address)
        for (MemoryAccess &Each :
             Mem.transfer(Address, IsWhole ? *Known : 1, Kind, Where))
          Each.Completes = By;
  });
  if (To && !IsWhole)
    Mem.clobber(To, M.unknown(QualType()));
}

void Protocols::commit(Completion Groups) {
  M.addStep(Where, {{}, Step::Commit, nullptr, nullptr, nullptr, Groups});
}

void Protocols::waitForGroups(Value Pending, Completion Groups) {
  M.addStep(Where, {{}, Step::WaitGroups, nullptr, Pending, nullptr, Groups});
}

void Protocols::named(bool Waits, Value Number, Value Threads) {
  if (Waits && Number->Uniform && Threads->is(M.Values.threads()) &&
      M.Now.Path && M.Now.Path->Threads == M.Values.allThreads())
    return M.blockBarrier(Where, false);
  M.addStep(Where,
            {{}, Waits ? Step::NamedSync : Step::NamedArrive, Number, Threads});
}

void Protocols::onBarrier(ProtocolStep New) {
  if (!M.Now.Path)
    return;
  if (Mem.isRemote(New.Object)) {
    M.Trace.SharesBarriers = true;
    return leaveOut("an mbarrier of another block");
  }
  // So a use races with an initialisation that no barrier has followed.
  if (New.Kind != Step::Deliver)
    Mem.touch(New.Object, MbarrierBytes,
              New.Kind == Step::Init ? MemoryAccess::Write
                                     : MemoryAccess::Atomic,
              Where);
  M.addStep(Where, New);
}

void Protocols::init(Value Barrier, Value Count) {
  onBarrier({{}, Step::Init, Barrier, Count});
}

void Protocols::arrive(Value Barrier, Value Count, Value Bytes) {
  onBarrier({{}, Step::Arrive, Barrier, Count, Bytes});
}

void Protocols::arriveAfterCopies(Value Barrier, Value Count) {
  onBarrier({{}, Step::ArriveAfterCopies, Barrier, Count});
}

void Protocols::deliver(Value Barrier, Value Bytes) {
  onBarrier({{}, Step::Deliver, Barrier, nullptr, Bytes});
}

void Protocols::wait(Value Barrier, Value Parity, bool OnlyTests) {
  onBarrier(
      {{}, OnlyTests ? Step::TestPhase : Step::WaitPhase, Barrier, Parity});
}

void Protocols::leaveOut(const Twine &What) {
  M.noteLeftOut(Where, What + " is not modelled");
  M.addStep(Where, {{}, Step::UnseenWait});
  M.addStep(Where, {{}, Step::UnseenBarrier});
}

Value clusterRegister(Algebra &Values, StringRef Name) {
  constexpr int64_t MaxClusterBlocks = 16;
  const bool Counts = Name.contains("ncta") || Name.starts_with("ncluster");
  const int64_t Most =
      Name.contains("clusterid") ? INT32_MAX : MaxClusterBlocks;
  return Values.symbol({Counts ? origin::GridSize : origin::BlockIndex,
                        llvm::xxh3_64bits(Name),
                        {},
                        {Counts, Most - !Counts}});
}

Value mapToRank(Machine &M, Memory &Mem, Value Address, Value Rank) {
  return Rank == clusterRegister(M.Values, "cluster_ctarank") || !M.Now.Path
             ? Address
             : Mem.inOtherBlock(Address);
}

} // namespace warptidy
