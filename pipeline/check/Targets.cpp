#include "pipeline/check/Targets.h"

using namespace llvm;

namespace warptidy {

std::vector<Unit> otherTargetsOf(const Run &Current) {
  std::vector<Unit> Others;
  for (const auto [Index, Source, Result] :
       enumerate(Current.Units, Current.Results))
    for (const std::string &Name : Result.OtherTargets) {
      Unit &Other = Others.emplace_back(Source);
      Other.Command.Targets = architecturesIn(Name);
      Other.IsOtherTarget = true;
      Other.Original = Index;
    }
  return Others;
}

static void foldKernel(ReportedKernel Kernel, const std::string &Label,
                       UnitResult &Whole) {
  if (!Kernel.Reason.empty())
    Kernel.Reason += Label;
  const auto Known = find_if(Whole.Kernels, [&](const ReportedKernel &Each) {
    return Each.At == Kernel.At && Each.Name == Kernel.Name;
  });
  if (Known == Whole.Kernels.end())
    return Whole.Kernels.push_back(std::move(Kernel));
  if (std::tie(Known->Status, Known->HasUnreadCode) <
      std::tie(Kernel.Status, Kernel.HasUnreadCode))
    std::swap(*Known, Kernel);
  Known->IsProved &= Kernel.IsProved;
  Known->Open.merge(Kernel.Open);
  Known->Blocks.merge(Kernel.Blocks);
}

void foldTarget(const Unit &Other, const UnitResult &Result,
                UnitResult &Whole) {
  const std::string Label =
      " (for " + Other.Command.Targets.begin()->str() + ")";
  if (!Result.Failure.empty() && Whole.Failure.empty()) {
    Whole.Failure = Result.Failure + Label;
    Whole.Needs = Result.Needs;
  }
  for (ReportedFinding Found : Result.Findings) {
    // One that is known may still need another repair here.
    const auto Known =
        std::ranges::find(Whole.Findings, Found.key(), &ReportedFinding::key);
    Found.Message =
        Known == Whole.Findings.end() ? Found.Message + Label : Known->Message;
    Whole.Findings.push_back(std::move(Found));
  }
  if (!Result.AreKernelsHidden && !Result.Kernels.empty()) {
    if (std::exchange(Whole.AreKernelsHidden, false))
      Whole.Kernels.clear();
    for (const ReportedKernel &Kernel : Result.Kernels)
      foldKernel(Kernel, Label, Whole);
  }
  for (const PlacedMessage &Problem : Result.Errors)
    if (!is_contained(Whole.Errors, Problem))
      Whole.Errors.push_back(Problem);
  append_range(Whole.Functions, Result.Functions);
  if (Whole.Needs.Kind == Need::Nothing)
    Whole.Needs = Result.Needs;
}

} // namespace warptidy
