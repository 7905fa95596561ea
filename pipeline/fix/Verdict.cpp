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

std::string unexpectedFinding(const Patch &Applied,
                              const std::set<FindingKey> &Repaired,
                              const UnitResult &Before,
                              const UnitResult &After) {
  std::map<FindingKey, std::pair<unsigned, unsigned>> Left, Gone;
  for (const ReportedFinding &Old : Before.Findings)
    (Repaired.contains(Old.key()) ? Gone : Left)[Old.key()] =
        Applied.follow(Old.At);

  for (const ReportedFinding &New : After.Findings) {
    const auto IsSame = [&](const auto &Old) {
      const auto &[At, Check] = Old.first;
      return Old.second.first <= New.At.Offset &&
             New.At.Offset <= Old.second.second && Check == New.Check &&
             At.File == New.At.File;
    };
    if (const auto Old = find_if(Left, IsSame); Old != Left.end())
      Left.erase(Old);
    else if (any_of(Gone, IsSame))
      return "the fault would remain after it";
    else if (!wasMasked(New, Repaired, Before))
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
