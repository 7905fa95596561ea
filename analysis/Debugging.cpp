#include "analysis/Debugging.h"
#include "analysis/queries/Faults.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/Process.h"

using namespace clang;

namespace warptidy {

/// One access of \p Trace for each piece of source on \p Line.
static SmallVector<const MemoryAccess *> accessesOn(const KernelTrace &Trace,
                                                    StringRef Line) {
  const SourceManager &Sources = Trace.Root.getASTContext().getSourceManager();
  SmallVector<const MemoryAccess *> Found;
  llvm::DenseSet<std::pair<const Stmt *, unsigned>> Seen;
  for (const MemoryAccess &Each : Trace.Accesses)
    if (llvm::utostr(Sources.getExpansionLineNumber(
            Each.At.Where->getBeginLoc())) == Line &&
        Seen.insert({Each.At.Where, Each.Kind}).second)
      Found.push_back(&Each);
  return Found;
}

static void explainPair(const MemoryAccess &A, const MemoryAccess &B,
                        ArrayRef<Race> Races, const RaceSearch &Search,
                        raw_ostream &Out) {
  const auto Pair = RaceSearch::keyOf(A, B);
  if (llvm::any_of(Races, [&](const Race &Each) {
        return RaceSearch::keyOf(*Each.Earlier, *Each.Later) == Pair;
      })) {
    Out << "  they race\n";
    return;
  }
  std::set<Dismissal> Reasons;
  if (A.Object != B.Object) {
    Reasons = {Dismissal::OtherObjects};
  } else if (A.Kind == MemoryAccess::Read && B.Kind == MemoryAccess::Read) {
    Reasons = {Dismissal::BothRead};
  } else {
    for (const auto &Key : {Pair, RaceSearch::keyOf(A), RaceSearch::keyOf(B)})
      if (const auto Known = Search.Reasons.find(Key);
          Known != Search.Reasons.end())
        Reasons.insert(Known->second.begin(), Known->second.end());
  }
  // Accesses on two sides of a barrier of the block are never compared.
  if (Reasons.empty())
    Reasons = {Search.RanOut ? Dismissal::SearchBudget : Dismissal::Ordered};
  for (const Dismissal Why : Reasons)
    Out << "  " << describe(Why) << '\n';
}

static void explainLines(const KernelTrace &Trace, StringRef Lines,
                         raw_ostream &Out) {
  const auto [First, Second] = Lines.split(',');
  RaceSearch Search{.KeepsReasons = true};
  const std::vector<Race> Races = findRaces(Trace, &Search);
  for (const MemoryAccess *A : accessesOn(Trace, First))
    for (const MemoryAccess *B :
         accessesOn(Trace, Second.empty() ? First : Second)) {
      Trace.print(Out, *A);
      Trace.print(Out, *B);
      explainPair(*A, *B, Races, Search, Out);
    }
}

constexpr llvm::StringLiteral DumpVariable = "WARPTIDY_DUMP",
                              WhyVariable = "WARPTIDY_WHY";

bool isDebugging() {
  return llvm::sys::Process::GetEnv(DumpVariable) ||
         llvm::sys::Process::GetEnv(WhyVariable);
}

void debugIfAsked(const KernelTrace &Trace) {
  static const auto Dumped = llvm::sys::Process::GetEnv(DumpVariable);
  static const auto Lines = llvm::sys::Process::GetEnv(WhyVariable);
  if (Dumped && *Dumped == Trace.Root.getNameAsString())
    Trace.dump();
  if (Lines)
    explainLines(Trace, *Lines, llvm::errs());
}

} // namespace warptidy
