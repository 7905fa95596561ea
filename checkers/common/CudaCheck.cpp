#include "checkers/common/CudaCheck.h"
#include "checkers/common/RunObserver.h"

using namespace clang;

namespace warptidy {

/// The checks of one unit are made in turn on one thread, and end together.
static std::shared_ptr<std::vector<Territory>> territoriesOfUnit() {
  static thread_local std::weak_ptr<std::vector<Territory>> Shared;
  auto Own = Shared.lock();
  if (!Own)
    Shared = Own = std::make_shared<std::vector<Territory>>();
  return Own;
}

CudaCheck::CudaCheck(StringRef Name, tidy::ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Name(Name), Context(*Context),
      Claimed(territoriesOfUnit()) {}

void CudaCheck::report(Finding Found, const ASTContext &AST) {
  if (!Reported.insert(AST.getSourceManager().getFileLoc(Found.Loc)).second)
    return;

  Found.Fix.adoptLineEnds(AST.getSourceManager());
  const unsigned SilencedBefore = Context.getStats().ErrorsIgnoredNOLINT;
  std::vector<FixItHint> Hints;
  const bool InEditor = areDiagsSelfContained();
  if (Found.Fix.exists() && Found.Fix.Safe && !InEditor &&
      llvm::none_of(*Claimed, [&](const Territory &Earlier) {
        return Earlier.conflictsWith(Found.Fix.Ground);
      }))
    llvm::copy_if(
        llvm::concat<const FixItHint>(Found.Fix.Support, Found.Fix.Edits),
        std::back_inserter(Hints), [&](const FixItHint &Hint) {
          return !Offered.contains(
              {Hint.RemoveRange.getBegin(), Hint.CodeToInsert});
        });
  diag(Found.Loc, "%0") << Found.Message << Hints;
  if (Context.getStats().ErrorsIgnoredNOLINT != SilencedBefore)
    return;

  if (!Hints.empty())
    Claimed->push_back(Found.Fix.Ground);
  for (const FixItHint &Hint : Hints)
    Offered.emplace(Hint.RemoveRange.getBegin(), Hint.CodeToInsert);
  for (const Note &Detail : Found.Notes)
    diag(Detail.Loc, "%0", DiagnosticIDs::Note) << Detail.Message;
  // A note with edits becomes a quick fix, with the note's text as its title.
  if (Found.Fix.exists() && InEditor)
    diag(Found.Loc, "%0%select{ (unsafe)|}1", DiagnosticIDs::Note)
        << Found.Fix.Description << Found.Fix.Safe << Found.Fix.Support
        << Found.Fix.Edits;
  if (RunObserver *Observer = RunObserver::current())
    Observer->found(Name, Found, AST);
}

} // namespace warptidy
