#include "report/Summary.h"
#include "checkers/common/Checks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warptidy {
namespace {

/// The lesser comes first.
auto severityOrderOf(const ReportedFinding *Found) {
  const Verdict Reached =
      Found->Tried ? Found->Tried->Reached : Verdict::Inconclusive;
  return std::tuple(-static_cast<int>(Found->Level),
                    Reached != Verdict::Confirmed,
                    Reached == Verdict::NotReproduced);
}

std::string titleOf(const ReportedFinding &Found) {
  const StringRef Common = traitsOf(Found.Check).Cause;
  return Common.empty() || Found.Function.empty() ? Found.Message
                                                  : Common.str();
}

void writeTable(ArrayRef<Cause> Causes, raw_ostream &Out) {
  MapVector<StringRef, std::map<Severity, size_t>> Rows;
  size_t Width = 0;
  for (const Cause &Each : Causes)
    for (const ReportedFinding *Found : Each.Findings) {
      ++Rows[Found->Check][Found->Level];
      Width = std::max(Width, Found->Check.size());
    }
  Out << '\n' << left_justify("check", Width);
  for (const Severity Level : WorstFirst)
    Out << right_justify(nameOf(Level), 8);
  for (auto &[Check, Counts] : Rows) {
    Out << '\n' << left_justify(Check, Width);
    for (const Severity Level : WorstFirst)
      Out << right_justify(Counts[Level] ? utostr(Counts[Level]) : "-", 8);
  }
  Out << "\n\n";
}

void writeRepeats(std::vector<Cause> Causes, raw_ostream &Out) {
  constexpr size_t LeastRepeats = 5, MostShown = 3;
  erase_if(Causes, [](const Cause &Each) {
    return Each.Findings.size() < LeastRepeats;
  });
  std::ranges::sort(Causes, {}, [](const Cause &Each) {
    return std::pair(-std::ssize(Each.Findings), Each.Findings.front());
  });
  for (const Cause &Each : ArrayRef(Causes).take_front(MostShown))
    Out << formatv("{0} times: {1}\n", Each.Findings.size(), Each.Title);
}

void writeVerdicts(const Report &Outcome, raw_ostream &Out) {
  std::map<Verdict, size_t> Counts;
  size_t Untried = 0;
  for (const ReportedFinding &Found : Outcome.Findings)
    ++(Found.Tried ? Counts[Found.Tried->Reached] : Untried);
  if (!Counts.empty())
    Out << formatv(
        "{0} confirmed, {1} not reproduced, {2} inconclusive, {3} not tried\n",
        Counts[Verdict::Confirmed], Counts[Verdict::NotReproduced],
        Counts[Verdict::Inconclusive], Untried);
}

template <typename T>
std::string tally(const std::vector<T> &Items, StringRef Noun) {
  const auto Count = [&](Coverage Status) {
    return std::ranges::count(Items, Status, &T::Status);
  };
  return formatv("{0} analysed, {1} partly analysed, {2} skipped",
                 counted(Count(Coverage::Analysed), Noun),
                 Count(Coverage::Partial), Count(Coverage::Skipped));
}

StringRef inWords(Coverage Status) {
  return Status == Coverage::Partial ? "partly analysed" : nameOf(Status);
}

StringRef inWords(Verdict Reached) {
  return Reached == Verdict::NotReproduced ? "not reproduced" : nameOf(Reached);
}

} // namespace

std::string describe(const ReportedRepair &Fix) {
  return (!Fix.exists() ? "no repair: "
          : Fix.Safe    ? "repair: "
                        : "repair with --unsafe: ") +
         Fix.Description;
}

std::vector<std::string> describe(const Confirmation &Tried) {
  const auto After = [](StringRef Joint, const std::string &Text) {
    return Text.empty() ? Text : Joint.str() + Text;
  };
  std::vector<std::string> Lines{inWords(Tried.Reached).str() +
                                 After(" on ", Tried.Device) +
                                 After(": ", Tried.Evidence)};
  if (Tried.Repaired)
    Lines.push_back("after the repair, " + inWords(*Tried.Repaired).str() +
                    After(": ", Tried.RepairedEvidence));
  return Lines;
}

std::vector<Cause> rankedCauses(const Report &Outcome) {
  std::vector<Cause> Causes;
  std::map<std::pair<StringRef, std::string>, size_t> Indices;
  for (const ReportedFinding &Found : Outcome.Findings) {
    const bool IsInKernel = !isHostCheck(Found.Check);
    const std::string Title = titleOf(Found);
    size_t Index = Causes.size();
    if (!IsInKernel)
      Index = Indices.try_emplace({Found.Check, Title}, Index).first->second;
    if (Index == Causes.size())
      Causes.push_back({Title, IsInKernel, {}});
    Causes[Index].Findings.push_back(&Found);
  }
  for (Cause &Each : Causes)
    std::ranges::sort(Each.Findings, {}, [](const ReportedFinding *Found) {
      return std::pair(severityOrderOf(Found), Found);
    });
  std::ranges::sort(Causes, {}, [](const Cause &Each) {
    return std::tuple(!Each.IsInKernel, severityOrderOf(Each.Findings.front()),
                      -std::ssize(Each.Findings), Each.Findings.front());
  });
  return Causes;
}

std::vector<const ReportedFinding *> rankedFindings(const Report &Outcome) {
  std::vector<const ReportedFinding *> Findings;
  append_range(Findings, make_pointer_range(Outcome.Findings));
  std::ranges::sort(Findings, {}, [](const ReportedFinding *Found) {
    return std::tuple(severityOrderOf(Found), isHostCheck(Found->Check), Found);
  });
  return Findings;
}

std::vector<PlacedMessage> gapsOf(const Report &Outcome) {
  std::vector<PlacedMessage> Gaps;
  for (const ReportedFile &Source : Outcome.Files)
    if (Source.Status != Coverage::Analysed)
      Gaps.push_back(
          {{Source.File},
           formatv("file {0}: {1}", inWords(Source.Status), Source.Reason)});
  for (const ReportedKernel &Kernel : Outcome.Kernels)
    if (Kernel.Status != Coverage::Analysed)
      Gaps.push_back(
          {Kernel.At,
           formatv("{0} {1}: {2}",
                   Kernel.Name.empty() ? "possible device code"
                                       : "kernel '" + Kernel.Name + "'",
                   inWords(Kernel.Status), Kernel.Reason)});
  return Gaps;
}

std::string bestRemedy(const Report &Outcome) {
  // Kernels, then files.
  std::map<Need, std::pair<size_t, size_t>> Gains;
  for (const ReportedKernel &Kernel : Outcome.Kernels)
    ++Gains[Kernel.Needs].first;
  for (const ReportedFile &Source : Outcome.Files)
    ++Gains[Source.Needs].second;
  Gains.erase(Need());
  if (Gains.empty())
    return "";
  const auto &[Needs, Gain] = *max_element(Gains, less_second());
  SmallVector<std::string> Parts;
  if (Gain.first)
    Parts.push_back(counted(Gain.first, "kernel"));
  if (Gain.second)
    Parts.push_back(counted(Gain.second, "file"));
  const char *Action =
      Needs.Kind == Need::Time ? "raise {1}"
      : Needs.Kind == Need::Macro
          ? "add '-- {1}'"
          : "add '-- -I FOLDER' with the folder that has '{1}'";
  return formatv(("to analyse more of {0}, " + std::string(Action)).c_str(),
                 join(Parts, " and "), Needs.str());
}

std::string totalsOf(const Report &Outcome) {
  std::string Found = counted(Outcome.Findings.size(), "finding");
  if (!Outcome.Part.isWhole())
    Found = formatv("shard {0}/{1}: {2}", Outcome.Part.Index,
                    Outcome.Part.Count, Found);
  if (!Outcome.Accepted.empty())
    Found += formatv(" ({0} more in the baseline)", Outcome.Accepted.size());
  std::string Totals =
      formatv("{0}; {1}; {2}", Found, tally(Outcome.Kernels, "kernel"),
              tally(Outcome.Files, "file"));
  if (!Outcome.Functions.empty())
    Totals += "; " +
              counted(Outcome.Functions.size(), "uncalled device function") +
              " checked";
  if (const size_t Proved =
          std::ranges::count_if(Outcome.Kernels, &ReportedKernel::IsProved))
    Totals += "; " + counted(Proved, "kernel") + " proved";
  return Totals;
}

void writeSummary(const Report &Outcome, raw_ostream &Out) {
  // A few findings are their own summary.
  constexpr size_t LeastForTable = 4;
  if (Outcome.Findings.size() >= LeastForTable) {
    const std::vector<Cause> Causes = rankedCauses(Outcome);
    writeTable(Causes, Out);
    writeRepeats(Causes, Out);
  }
  writeVerdicts(Outcome, Out);
  if (const size_t Unread =
          count_if(Outcome.Kernels, [](const ReportedKernel &Kernel) {
            return Kernel.HasUnreadCode && Kernel.Needs.Kind != Need::Macro;
          }))
    Out << "errors left statements unread in " << counted(Unread, "kernel")
        << '\n';
  if (const std::string Remedy = bestRemedy(Outcome); !Remedy.empty())
    Out << Remedy << '\n';
  Out << totalsOf(Outcome) << '\n';
}

} // namespace warptidy
