// A race between blocks is shown by making both accesses ready at once.
//
// The blocks run one at a time. A first round logs their accesses, which gives
// a pair that touches the same bytes. In the second, one thread of the first
// block is held just before its access, and that block is ended when no other
// thread can go on. If the other block still comes to its access, nothing made
// it wait for the first.

#include "confirm/runner/Experiment.h"
#include <algorithm>
#include <map>

namespace warptidy::device {
namespace {

constexpr size_t MostBlocks = 128;

/// The other blocks, the nearest first.
std::vector<Shape> othersOf(const LaunchData &Launch) {
  std::multimap<uint64_t, Shape> Near;
  const auto Around = [&](unsigned Axis) {
    const uint32_t At = Launch.BlockIndex[Axis];
    return std::pair(At - std::min<uint32_t>(At, MostBlocks),
                     std::min<uint32_t>(Launch.Grid[Axis], At + MostBlocks));
  };
  for (auto [Z, Depth] = Around(2); Z < Depth; ++Z)
    for (auto [Y, Height] = Around(1); Y < Height; ++Y)
      for (auto [X, Width] = Around(0); X < Width; ++X) {
        const Shape Block = {X, Y, Z};
        uint64_t Distance = 0;
        for (unsigned Axis = 0; Axis < 3; ++Axis)
          Distance += std::max(Block[Axis], Launch.BlockIndex[Axis]) -
                      std::min(Block[Axis], Launch.BlockIndex[Axis]);
        if (Distance)
          Near.emplace(Distance, Block);
        if (Near.size() > MostBlocks)
          Near.erase(std::prev(Near.end()));
      }
  std::vector<Shape> Blocks;
  Blocks.reserve(Near.size());
  for (const auto &Entry : Near)
    Blocks.push_back(Entry.second);
  return Blocks;
}

struct BlockAccess {
  Shape Block;
  Turn Who;
  Visit Passing;
};
using ByAddress = std::map<Wide, BlockAccess>;

/// Runs the other blocks until one makes a later access to a place of \p First.
/// Gives both, the witness's thread first if it is among them.
std::optional<std::pair<BlockAccess, BlockAccess>>
findPartner(const Experiment &Trial, const ByAddress &First) {
  for (const Shape &Block : othersOf(Trial.Work.Launch)) {
    const auto Visits = Trial.visits(*Trial.runNext(Block));
    std::optional<std::pair<BlockAccess, BlockAccess>> Best;
    for (Word Thread = 0; Thread < Trial.Threads; ++Thread)
      for (const Visit &Each : Visits[Thread]) {
        const auto Beyond = First.lower_bound(Each.Address + Each.Size);
        if (!Trial.site(Each.Site).MayBeLater || Beyond == First.begin())
          continue;
        const auto Met = std::prev(Beyond);
        if (Met->first + Met->second.Passing.Size <= Each.Address)
          continue;
        if (!Best || Met->second.Who.Thread == Trial.Work.Thread)
          Best = {Met->second, {Block, {Thread, 0}, Each}};
      }
    if (Best)
      return Best;
  }
  return std::nullopt;
}

std::string describe(const Experiment &Trial, const BlockAccess &Each) {
  static constexpr const char *Nouns[] = {"read", "write", "atomic"};
  const auto [X, Y, Z] = Each.Block;
  return std::string("the ") + Nouns[Trial.site(Each.Passing.Site).Kind] +
         " on " + Trial.line(Each.Passing.Site) + " of " +
         Trial.threadName(Each.Who.Thread) + " of block " +
         (Y || Z ? "(" + std::to_string(X) + ", " + std::to_string(Y) + ", " +
                       std::to_string(Z) + ")"
                 : std::to_string(X));
}

} // namespace

Answer overtakeBlock(const Experiment &Trial) {
  const std::unique_ptr<Plan> Survey = Trial.run();
  const auto Visits = Trial.visits(*Survey);
  ByAddress Earlier;
  for (Word Thread = 0; Thread < Trial.Threads; ++Thread)
    for (Word Number = 0; Number < Visits[Thread].size(); ++Number)
      if (const Visit &Each = Visits[Thread][Number];
          Trial.site(Each.Site).MayBeEarlier)
        Earlier.try_emplace(
            Each.Address,
            BlockAccess{Trial.Work.Launch.BlockIndex, {Thread, Number}, Each});
  const auto Pair = findPartner(Trial, Earlier);
  if (!Pair)
    return Trial.nothingSeen(*Survey, "no two blocks met at one address");

  const BlockAccess &Held = Pair->first;
  const std::unique_ptr<Plan> Seen =
      Trial.run({Nobody, 0}, Held.Who, /*EndsAtHold=*/true);
  if (Seen->Forced[1].Address != Held.Passing.Address)
    return {Outcome::Unknown,
            "two blocks met at one address, but not again once one was held"};
  const auto Again = findPartner(Trial, {{Held.Passing.Address, Held}});
  if (!Again)
    return Trial.nothingSeen(*Survey,
                             "no other block came to its access while " +
                                 describe(Trial, Held) + " was held");
  return {Outcome::Seen,
          describe(Trial, Again->second) + " ran while " +
              describe(Trial, Held) + " was held, both of " +
              Trial.Buffers.elementAt(Held.Passing.Address)
                  .value_or("address " + hex(Held.Passing.Address))};
}

} // namespace warptidy::device
