#include "pipeline/fix/Crowds.h"
#include "rewriters/FileOutline.h"

using namespace llvm;

namespace warptidy {

static constexpr unsigned MostFindingsInTurn = 8;

static std::string renamed(const std::string &Code, const Renaming &Names) {
  const FileOutline Outline(Code);
  std::string Result;
  size_t Copied = 0;
  for (const StringRef Word : Outline.code())
    if (const auto New = Names.find(Word.str()); New != Names.end()) {
      Result += StringRef(Code).slice(Copied, Outline.offsetOf(Word));
      Result += New->second;
      Copied = Outline.offsetOf(Word) + Word.size();
    }
  return Result + Code.substr(Copied);
}

bool goesWithCrowd(const ReportedRepair &Fix) {
  return Fix.Ground.UniqueNames && !Fix.Ground.IsRewritten;
}

void letCrowdsGoTogether(std::vector<Candidate> &Candidates) {
  struct Crowd {
    std::vector<ReportedRepair *> Repairs;
    size_t Findings = 0;
  };
  std::map<std::set<std::string>, Crowd> ByFunctions;
  for (const Candidate &Next : Candidates)
    if (ReportedRepair &Fix = Next.front()->Fix; Fix.Ground.UniqueNames) {
      Crowd &Own = ByFunctions[Fix.Ground.Functions];
      Own.Repairs.push_back(&Fix);
      Own.Findings += Next.size();
    }
  for (const Crowd &Each : make_second_range(ByFunctions)) {
    if (Each.Repairs.size() == 1 || Each.Findings <= MostFindingsInTurn)
      continue;
    for (ReportedRepair *Fix : Each.Repairs) {
      for (Edit &Change : Fix->Edits)
        Change.Text = renamed(Change.Text, *Fix->Ground.UniqueNames);
      Fix->Ground.IsRewritten = false;
    }
  }
  // One repair for many places would stand in the way of many for one each.
  std::multimap<size_t, Candidate> InOrder;
  for (Candidate &Next : std::exchange(Candidates, {})) {
    const ReportedRepair &Fix = Next.front()->Fix;
    InOrder.emplace(goesWithCrowd(Fix) ? Fix.Edits.size() : SIZE_MAX,
                    std::move(Next));
  }
  append_range(Candidates, make_second_range(InOrder));
}

} // namespace warptidy
