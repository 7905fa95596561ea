#include "report/Combiner.h"
#include "report/JsonReport.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {

/// Of two accounts of one finding, the lesser is shown: the more harmful, the
/// better tried, then the one with fewer assumptions to spell out.
static auto rankOf(const ReportedFinding &Found) {
  return std::tuple(-static_cast<int>(Found.Level), !Found.Tried,
                    Found.Tried ? Found.Tried->Reached : Verdict::Inconclusive,
                    Found.Message.size(), StringRef(Found.Message),
                    Found.Notes);
}

/// Only runs with the same flags add up to one command.
static FixCommand combine(FixCommand One, const FixCommand &Other) {
  if (One.Options != Other.Options || One.CompilerFlags != Other.CompilerFlags)
    return std::max(One, Other);
  One.Paths.insert(Other.Paths.begin(), Other.Paths.end());
  return One;
}

void Combiner::add(const ReportedFinding &Found) {
  const FindingKey Key = Found.key();
  auto [Entry, IsNew] = Findings.try_emplace(Key, Found);
  if (IsNew)
    return;
  ReportedFinding &Known = Entry->second;
  if (Known.Fix.Edits != Found.Fix.Edits ||
      Known.Fix.Support != Found.Fix.Support)
    Disputed.insert(Key);
  // Its description says what it assumes.
  ReportedRepair Warier = Found.Fix.Safe ? Known.Fix : Found.Fix;
  Warier.Ground.Functions.merge(std::set(Known.Fix.Ground.Functions));
  Warier.Ground.Functions.merge(std::set(Found.Fix.Ground.Functions));
  if (Known.Fix.Ground.UniqueNames != Found.Fix.Ground.UniqueNames)
    Warier.Ground.UniqueNames.reset();
  std::multiset<ReportedRace> Races;
  std::ranges::set_union(Known.Races, Found.Races,
                         std::inserter(Races, Races.end()));
  std::set<PlacedMessage> CalledFrom = Known.CalledFrom;
  CalledFrom.insert(Found.CalledFrom.begin(), Found.CalledFrom.end());
  FixCommand Command = combine(Known.Command, Found.Command);
  if (rankOf(Found) < rankOf(Known))
    Known = Found;
  Known.CalledFrom = std::move(CalledFrom);
  Known.Command = std::move(Command);
  Known.Races = std::move(Races);
  if (Warier.exists())
    Known.Fix = std::move(Warier);
  if (Disputed.contains(Key))
    Known.Fix.withdraw("the files that use this code need different repairs");
}

/// A template is at its best in the unit that instantiates it.
void Combiner::add(const ReportedKernel &Kernel) {
  const Place &At = Kernel.At;
  ReportedKernel &Known =
      Kernels.try_emplace({At.File, At.Line, At.Column, Kernel.Name}, Kernel)
          .first->second;
  // A proof must hold for the launches of every unit that reads the kernel
  // whole.
  ReportedKernel Both = Known;
  Both.Open.insert(Kernel.Open.begin(), Kernel.Open.end());
  Both.Blocks.insert(Kernel.Blocks.begin(), Kernel.Blocks.end());
  if (std::tie(Kernel.Status, Kernel.HasUnreadCode, Kernel.Reason,
               Kernel.Needs) <
      std::tie(Known.Status, Known.HasUnreadCode, Known.Reason, Known.Needs))
    Known = Kernel;
  if (Both.Status != Kernel.Status)
    return;
  Known.IsProved = Both.IsProved && Kernel.IsProved;
  Known.Open = std::move(Both.Open);
  Known.Blocks = std::move(Both.Blocks);
}

void Combiner::add(const ReportedFile &Source) {
  ReportedFile &Known = Files.try_emplace(Source.File, Source).first->second;
  if (Source.Status > Known.Status)
    Known = Source;
}

void Combiner::add(const Report &Part) {
  const auto Add = [&](const auto &Item) { add(Item); };
  for_each(Part.Findings, Add);
  for_each(Part.Kernels, Add);
  for_each(Part.Files, Add);
  Functions.insert(Part.Functions.begin(), Part.Functions.end());
  Accepted.insert(Part.Accepted.begin(), Part.Accepted.end());
}

Report Combiner::combined() const {
  Report Whole;
  append_range(Whole.Findings, make_second_range(Findings));
  append_range(Whole.Kernels, make_second_range(Kernels));
  append_range(Whole.Files, make_second_range(Files));
  append_range(Whole.Functions, Functions);
  Whole.Accepted = Accepted;
  for (const FindingKey &Key : make_first_range(Findings))
    Whole.Accepted.erase(Key);
  return Whole;
}

Expected<Report> mergeReports(ArrayRef<std::string> Files) {
  Combiner Whole;
  std::map<unsigned, std::set<unsigned>> ShardsByCount;
  for (const std::string &File : Files) {
    Expected<Report> Part = readJson(File);
    if (!Part)
      return Part.takeError();
    ShardsByCount[Part->Part.Count].insert(Part->Part.Index);
    Whole.add(*Part);
  }
  for (const auto &[Count, Indices] : ShardsByCount)
    for (unsigned Index = 1; Index <= Count; ++Index)
      if (!Indices.contains(Index))
        return createStringError(
            formatv("the report of shard {0}/{1} is missing", Index, Count));
  return Whole.combined();
}

} // namespace warptidy
