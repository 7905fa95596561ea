// A race is shown by making its two accesses happen in either order.
//
// A first run logs the accesses on the finding's lines, which gives pairs that
// touch the same bytes. For a pair, one thread is held before its access until
// the other has made its own, and then the other way round. If anything orders
// the two, one of these holds gives up. An asynchronous copy is held in the
// same way, and its thread only where it waits for the copy.

#include "confirm/runner/Experiment.h"
#include <algorithm>
#include <map>
#include <set>

namespace warptidy::device {
namespace {

/// More pairs are tried only to find one that changes the output.
constexpr size_t MostPairs = 4;
/// Where warps meet in phases, pairs from so many other phases are tried too.
constexpr size_t MostPhases = 8;
/// Of the accesses to one address, so many on each side are paired.
constexpr size_t MostPartners = 64;

struct Access {
  Turn Who;
  Visit Passing;
};

struct Pair {
  Access Earlier, Later;
};

bool overlap(const Visit &One, const Visit &Other) {
  return One.Address < Other.Address + Other.Size &&
         Other.Address < One.Address + One.Size;
}

bool isCopy(const Access &Each) { return Each.Passing.Copy != CopyKind::None; }

bool areRelated(Question Asks, const Pair &Both) {
  const Word One = Both.Earlier.Who.Thread, Other = Both.Later.Who.Thread;
  if (Asks == Question::CopyInFlight)
    return (isCopy(Both.Earlier) || isCopy(Both.Later)) &&
           (One != Other || Both.Earlier.Who.Number != Both.Later.Who.Number);
  return One != Other && (Asks == Question::Collision ||
                          (One / Lanes == Other / Lanes) ==
                              (Asks != Question::RaceAcrossWarps));
}

/// Whether neither program order nor a barrier of the block puts \p Use before
/// the start of \p Copy or after its end.
bool mayBeDuring(const Access &Copy, const Access &Use) {
  if (!isCopy(Copy))
    return false;
  return Copy.Who.Thread == Use.Who.Thread
             ? Copy.Who.Number < Use.Who.Number &&
                   Use.Who.Number < Copy.Passing.EndVisits
             : Copy.Passing.Round <= Use.Passing.Round &&
                   Use.Passing.Round <= Copy.Passing.EndRound;
}

Word distance(Word One, Word Other) {
  return std::max(One, Other) - std::min(One, Other);
}

/// Those with the fewest waits between them first, one for each two places.
std::vector<Pair> findPairs(const Experiment &Trial, const Plan &Survey) {
  const Job &Work = Trial.Work;
  std::vector<Access> Earlier;
  std::multimap<Wide, Access> Later;
  Word Widest = 1;
  const auto Visits = Trial.visits(Survey);
  for (Word Thread = 0; Thread < Trial.Threads; ++Thread)
    for (Word Number = 0; Number < Visits[Thread].size(); ++Number) {
      const Access Each{{Thread, Number}, Visits[Thread][Number]};
      if (Trial.site(Each.Passing.Site).MayBeEarlier)
        Earlier.push_back(Each);
      if (Trial.site(Each.Passing.Site).MayBeLater)
        Later.emplace(Each.Passing.Address, Each);
      Widest = std::max(Widest, Each.Passing.Size);
    }

  const auto Rank = [&](const Pair &Each) {
    const auto &[One, Other] = Each;
    return std::tuple(!mayBeDuring(One, Other) && !mayBeDuring(Other, One),
                      distance(One.Passing.Round, Other.Passing.Round),
                      Work.Asks == Question::RaceAcrossWarps
                          ? 0
                          : distance(One.Passing.Waits, Other.Passing.Waits),
                      One.Who.Thread != Work.Thread ||
                          Other.Who.Thread != Work.Other,
                      One.Who.Number + Other.Who.Number);
  };
  std::map<std::tuple<Word, Word, Word, Word>, Pair> Best;
  for (const Access &One : Earlier) {
    // Where all threads use one address, there are too many pairs to rank.
    const bool IsWitness = One.Who.Thread == Work.Thread;
    size_t Left =
        IsWitness || Earlier.size() < 4096 ? Later.size() : MostPartners;
    const Wide Address = One.Passing.Address;
    for (auto Next =
             Later.lower_bound(Address - std::min<Wide>(Address, Widest - 1));
         Left && Next != Later.end() &&
         Next->first < Address + One.Passing.Size;
         ++Next, --Left) {
      const Pair Found{One, Next->second};
      const Access &Other = Found.Later;
      const bool AreAtomic =
          Trial.site(One.Passing.Site).Kind == ProbeSite::Atomic &&
          Trial.site(Other.Passing.Site).Kind == ProbeSite::Atomic;
      if (AreAtomic || !overlap(One.Passing, Other.Passing) ||
          !areRelated(Work.Asks, Found))
        continue;
      Pair &Known = Best.try_emplace({One.Passing.Site, Other.Passing.Site,
                                      One.Who.Number, Other.Who.Number},
                                     Found)
                        .first->second;
      if (Rank(Found) < Rank(Known))
        Known = Found;
    }
  }
  std::vector<Pair> Pairs;
  Pairs.reserve(Best.size());
  for (const auto &Entry : Best)
    Pairs.push_back(Entry.second);
  std::ranges::sort(Pairs, {}, Rank);
  std::vector<Pair> Chosen;
  std::set<std::pair<Word, Word>> Phases;
  for (const Pair &Each : Pairs) {
    const bool IsNew =
        Phases.emplace(Each.Earlier.Passing.Waits, Each.Later.Passing.Waits)
            .second;
    if (Chosen.size() < MostPairs ||
        (IsNew && Survey.HasPhases && Chosen.size() < MostPairs + MostPhases))
      Chosen.push_back(Each);
  }
  return Chosen;
}

struct Ordering {
  enum KindTy { Forced, Prevented, Missed } Was;
  /// Nothing if the kernel had to be stopped.
  std::optional<Contents> Output;
};

Ordering force(const Experiment &Trial, const Plan &Survey, const Access &First,
               const Access &Second) {
  const std::unique_ptr<Plan> Seen =
      Trial.run(First.Who, Second.Who, Survey.Stopped != Stop::None);
  const auto IsSame = [](const Visit &Now, const Visit &Before) {
    return Now.Site == Before.Site && Now.Round == Before.Round &&
           Now.Waits == Before.Waits && Now.Address == Before.Address;
  };
  Ordering Result{Ordering::Missed, std::nullopt};
  if (Seen->Stopped == Stop::None)
    Result.Output = Trial.Buffers.contents();
  // A hold may send a thread another way, and then it was another access.
  if (IsSame(Seen->Forced[0], First.Passing) &&
      IsSame(Seen->Forced[1], Second.Passing))
    Result.Was = Seen->GaveUp ? Ordering::Prevented : Ordering::Forced;
  return Result;
}

std::string describe(const Experiment &Trial, const Access &Each) {
  static constexpr const char *Verbs[] = {"'s read", "'s write", "'s atomic"};
  const ProbeSite::KindTy Kind = Trial.site(Each.Passing.Site).Kind;
  return Trial.threadName(Each.Who.Thread) +
         (isCopy(Each)                ? "'s copy"
          : Kind <= ProbeSite::Atomic ? Verbs[Kind]
                                      : "'s call") +
         " on " + Trial.line(Each.Passing.Site);
}

std::string describe(const Experiment &Trial, const Pair &Both) {
  const Visit &Passing = Both.Later.Passing;
  const ProbeSite &Site = Trial.site(Passing.Site);
  std::string Threads =
      describe(Trial, Both.Earlier) + " and " + describe(Trial, Both.Later);
  if (Site.Kind == ProbeSite::WarpCall)
    return Threads;
  return Threads + ", both of " +
         Trial.Buffers.elementAt(Passing.Address)
             .value_or(Site.Object.empty()
                           ? "address " + hex(Passing.Address)
                           : "byte " + std::to_string(Passing.Offset) +
                                 " of '" + Site.Object + "'") +
         ",";
}

} // namespace

Answer forceOrders(const Experiment &Trial) {
  const std::unique_ptr<Plan> Survey = Trial.run();
  std::optional<Answer> Shown, Refuted;
  const std::vector<Pair> Pairs = findPairs(Trial, *Survey);
  for (const Pair &Both : Pairs) {
    const Ordering Forward = force(Trial, *Survey, Both.Earlier, Both.Later),
                   Backward = force(Trial, *Survey, Both.Later, Both.Earlier);
    const bool Ended = Forward.Output && Backward.Output;
    const auto Difference =
        Ended ? Trial.Buffers.firstDifference(*Forward.Output, *Backward.Output)
              : std::nullopt;
    const std::string Output =
        Difference ? "; the output differs: " + Difference->first +
                         " in one and " + Difference->second + " in the other"
        : Ended    ? "; the output is the same"
                   : "; the kernel was stopped before its output";
    if (Forward.Was == Ordering::Forced && Backward.Was == Ordering::Forced) {
      if (!Shown || Difference)
        Shown = {Outcome::Seen, describe(Trial, Both) +
                                    " ran in both orders, and nothing "
                                    "prevented either" +
                                    Output};
      if (Difference || !Ended)
        break;
    } else if (Shown) {
      break;
    } else if (!Refuted && (Forward.Was == Ordering::Prevented ||
                            Backward.Was == Ordering::Prevented)) {
      Refuted = {Outcome::NotSeen,
                 describe(Trial, Both) +
                     " are ordered: the hold that would swap them gave up" +
                     Output};
    }
  }
  if (Shown)
    return *Shown;
  if (!Refuted && !Pairs.empty())
    return {Outcome::Unknown,
            "two threads met at one address, but not again once one was held"};
  Answer Quiet = Refuted.value_or(
      Trial.nothingSeen(*Survey, "no two threads met at one address"));
  const bool SawAll = Survey->Stopped == Stop::None &&
                      std::all_of(Survey->Each, Survey->Each + Trial.Threads,
                                  [](const ThreadRecord &Each) {
                                    return Each.Visits <= MostVisits;
                                  });
  if (!SawAll && Quiet.Was == Outcome::NotSeen)
    Quiet.Evidence += "; only the first accesses of each thread were tried";
  // A repair is tried on the very accesses that showed the fault.
  if ((!SawAll || Trial.Work.Launch.IsMadeUp) && !Trial.Work.About.IsRepaired)
    Quiet.Was = Outcome::Unknown;
  return Quiet;
}

} // namespace warptidy::device
