#include "emulator/runtime/Collectives.h"
#include "cuda/Shuffle.h"
#include "emulator/runtime/Matrices.h"

namespace warptidy::emulator {

static constexpr uint64_t Predicate = uint64_t(1) << 32;

static bool isShuffle(Collective Operation) {
  return Operation >= Collective::ShuffleIndex &&
         Operation <= Collective::ShuffleXor;
}

std::optional<unsigned> shuffleSource(const Lane &Caller) {
  const CollectiveCall &Call = Caller.Call;
  if (!isShuffle(Call.Operation))
    return std::nullopt;
  static_assert(int(Collective::ShuffleXor) - int(Collective::ShuffleIndex) ==
                int(ShuffleMode::Xor));
  // A narrow warp is a segment of its own.
  const int Source = warptidy::shuffleSource(
      ShuffleMode(int(Call.Operation) - int(Collective::ShuffleIndex)),
      Caller.lane(), Call.Source, Call.Bounds | (32 - program().WarpSize) << 8);
  return Source < 0 ? std::nullopt : std::optional(Source);
}

/// Signed operands come extended to 64 bits, so one comparison serves both.
static int64_t combine(Collective Operation, int64_t A, int64_t B) {
  switch (Operation) {
  case Collective::Add:
    return A + B;
  case Collective::Min:
    return std::min(A, B);
  case Collective::Max:
    return std::max(A, B);
  case Collective::And:
    return A & B;
  case Collective::Or:
    return A | B;
  default:
    return A ^ B;
  }
}

static LaneMask lanesHolding(const Warp &Group, LaneMask Members,
                             uint64_t Value) {
  LaneMask Found = 0;
  forEachLane(Members, [&](unsigned Number) {
    Found |= LaneMask(Group.Lanes[Number].Call.Value == Value) << Number;
  });
  return Found;
}

/// The result of an operation that gives every member the same.
static uint64_t commonResult(const Warp &Group, LaneMask Members) {
  const CollectiveCall &First = Group.Lanes[std::countr_zero(Members)].Call;
  switch (First.Operation) {
  case Collective::Sync:
    return 0;
  case Collective::All:
    return !lanesHolding(Group, Members, 0);
  case Collective::Any:
    return lanesHolding(Group, Members, 0) != Members;
  case Collective::Uniform:
    return lanesHolding(Group, Members, First.Value) == Members;
  case Collective::Ballot:
    return Members & ~lanesHolding(Group, Members, 0);
  case Collective::MatchAll:
    return lanesHolding(Group, Members, First.Value) == Members
               ? Members | Predicate
               : 0;
  default:
    int64_t Total = First.Value;
    forEachLane(Members & (Members - 1), [&](unsigned Number) {
      Total = combine(First.Operation, Total, Group.Lanes[Number].Call.Value);
    });
    return uint32_t(Total);
  }
}

static void shuffle(Lane &Caller, LaneMask Members) {
  const std::optional<unsigned> Source = shuffleSource(Caller);
  uint64_t Brought = Caller.Call.Value;
  if (Source)
    Brought =
        Members >> *Source & 1 ? Caller.Group->Lanes[*Source].Call.Value : 0;
  Caller.Result = uint32_t(Brought) | (Source ? Predicate : 0);
  // The high half of the operand is its taint.
  Caller.Shuffled = Brought >> 32;
}

void computeCollective(Warp &Group, LaneMask Members) {
  const Collective Operation =
      Group.Lanes[std::countr_zero(Members)].Call.Operation;
  if (Operation == Collective::Matrix)
    return computeMatrix(Group, Members);
  const bool Shuffles = isShuffle(Operation);
  const bool Matches = Operation == Collective::MatchAny;
  const uint64_t Common =
      Shuffles || Matches ? 0 : commonResult(Group, Members);
  forEachLane(Members, [&](unsigned Number) {
    Lane &Each = Group.Lanes[Number];
    if (Shuffles)
      shuffle(Each, Members);
    else if (Matches)
      Each.Result = lanesHolding(Group, Members, Each.Call.Value);
    else
      Each.Result = Common;
  });
}

} // namespace warptidy::emulator
