#include "pipeline/fix/Verdict.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warptidy {
namespace {

std::string newError(const UnitResult &Before, const UnitResult &After) {
  std::multiset<std::pair<StringRef, StringRef>> Known;
  for (const PlacedMessage &Problem : Before.Errors)
    Known.emplace(Problem.At.File, Problem.Message);
  for (const PlacedMessage &Problem : After.Errors)
    if (Known.extract({Problem.At.File, Problem.Message}).empty())
      return "the repaired code would not compile: " + Problem.Message;
  return "";
}

/// A finding also goes away when its kernel can no longer be analysed.
std::string lostCoverage(const UnitResult &Before, const UnitResult &After) {
  const auto Reaching = [](const UnitResult &Result, Coverage Least) {
    return count_if(Result.Kernels, [&](const ReportedKernel &Kernel) {
      return Kernel.Status <= Least;
    });
  };
  for (const Coverage Least : {Coverage::Analysed, Coverage::Partial})
    if (Reaching(After, Least) < Reaching(Before, Least))
      return "less of the repaired kernel could be analysed";
  return "";
}

/// The races of a colliding write are reported only once it is atomic, and
/// those of a copy once it is waited for. An array's unwritten cells are
/// reported only once it has no race.
bool wasMasked(const ReportedFinding &New, const std::set<FindingKey> &Repaired,
               const UnitResult &Before) {
  const Claim &Now = New.Claims;
  const auto Masks = [&](const Claim &Old) {
    if (Now.Kind == Question::Unwritten)
      return Old.Object == Now.Object;
    return (Now.Kind == Question::RaceInWarp ||
            Now.Kind == Question::RaceAcrossWarps) &&
           (Old.Kind == Question::Collision ||
            Old.Kind == Question::CopyInFlight);
  };
  return any_of(Before.Findings, [&](const ReportedFinding &Old) {
    return Masks(Old.Claims) && Repaired.contains(Old.key()) &&
           Old.Claims.Symbol == Now.Symbol;
  });
}

/// Findings, by where they can be once a patch is applied.
class MovedFindings {
public:
  void add(const ReportedFinding &Old, const Patch &Applied) {
    const auto [First, Last] = Applied.follow(Old.At);
    ByKind[{Old.At.File, Old.Check}].emplace(std::pair(Last, Old.At), First);
  }

  /// Removes the first that \p New can be.
  bool take(const ReportedFinding &New) {
    auto &Alike = ByKind[{New.At.File, New.Check}];
    const auto Old = Alike.lower_bound({New.At.Offset, {}});
    if (Old == Alike.end() || Old->second > New.At.Offset)
      return false;
    Alike.erase(Old);
    return true;
  }

private:
  /// By file and check: the last offset with the old place, and the first
  /// offset. A patch keeps both offsets in the order of the places.
  std::map<std::pair<StringRef, StringRef>,
           std::map<std::pair<unsigned, Place>, unsigned>>
      ByKind;
};

/// A barrier that is added between the races of another finding makes several
/// findings of it.
class RacesLeft {
public:
  void add(const ReportedFinding &Old) {
    for (const ReportedRace &Each : Old.Races)
      Known.insert(keyOf(Old, Each));
  }

  /// Removes those of \p New, and is false unless it has only such.
  bool take(const ReportedFinding &New) {
    return !New.Races.empty() &&
           all_of(New.Races, [&](const ReportedRace &Each) {
             return !Known.extract(keyOf(New, Each)).empty();
           });
  }

private:
  using Key = std::tuple<StringRef, StringRef, StringRef, StringRef>;

  static Key keyOf(const ReportedFinding &Found, const ReportedRace &Race) {
    const auto &[One, Other] = Race;
    return {Found.At.File, Found.Function, std::min(One.Message, Other.Message),
            std::max(One.Message, Other.Message)};
  }

  std::multiset<Key> Known;
};

std::string unexpectedFinding(const Patch &Applied,
                              const std::set<FindingKey> &Repaired,
                              const UnitResult &Before,
                              const UnitResult &After) {
  MovedFindings Left, Gone;
  RacesLeft Races;
  for (const ReportedFinding &Old : Before.Findings)
    if (Repaired.contains(Old.key())) {
      Gone.add(Old, Applied);
    } else {
      Left.add(Old, Applied);
      Races.add(Old);
    }

  for (const ReportedFinding &New : After.Findings) {
    if (Left.take(New))
      continue;
    if (Gone.take(New))
      return "the fault would remain after it";
    if (!wasMasked(New, Repaired, Before) && !Races.take(New))
      return "the repaired code would have a new " + New.Check +
             " finding: " + New.Message;
  }
  return "";
}

} // namespace

std::string objectionToParse(const UnitResult &Before,
                             const UnitResult &After) {
  return After.Failure.empty()
             ? newError(Before, After)
             : "the repaired code could not be checked: " + After.Failure;
}

std::string objectionTo(const Patch &Applied,
                        const std::set<FindingKey> &Repaired,
                        const UnitResult &Before, const UnitResult &After) {
  for (const std::string &Objection :
       {objectionToParse(Before, After), lostCoverage(Before, After),
        unexpectedFinding(Applied, Repaired, Before, After)})
    if (!Objection.empty())
      return Objection;
  return "";
}

} // namespace warptidy
