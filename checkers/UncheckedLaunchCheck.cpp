#include "analysis/host/Functions.h"
#include "analysis/host/LastError.h"
#include "analysis/host/Names.h"
#include "checkers/common/HostCheck.h"
#include "checkers/common/Registration.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {
namespace {

/// Finds kernel launches after which nothing reads the last error.
class UncheckedLaunchCheck : public HostCheck {
public:
  static constexpr llvm::StringLiteral CheckName = "cuda-unchecked-launch";
  using HostCheck::HostCheck;

private:
  void checkUnit(ASTContext &AST, UnseenCode &Unseen) override;
  void checkLaunch(const UncheckedLaunch &Facts, ASTContext &AST,
                   UnseenCode &Unseen);
  std::optional<DormantCheck> dormantCheckIn(const FunctionDecl &Helper,
                                             UnseenCode &Unseen) {
    const auto [Known, IsNew] = Helpers.try_emplace(&Helper);
    if (IsNew)
      Known->second = Unseen.launchCheckIn(Helper);
    return Known->second;
  }

  std::map<const FunctionDecl *, std::optional<DormantCheck>> Helpers;
  /// Those that only an edit of a macro could check, by their place in it.
  std::map<SourceLocation, Finding> InMacros;
};

const Registration<UncheckedLaunchCheck> UncheckedLaunchRegistration(
    {CheckTraits::Host, CheckTraits::FailedCall, "a launch is not checked"});

} // namespace

static std::vector<Note> explain(const UncheckedLaunch &Facts,
                                 const SourceManager &Sources) {
  std::vector<Note> Notes;
  const auto Add = [&](const Stmt *At, std::string Message) {
    Notes.push_back(
        {Sources.getFileLoc(At->getBeginLoc()), std::move(Message)});
  };
  if (Facts.Chain.size() > 1)
    Add(Facts.Chain[1].first, "'" + functionName(*Facts.Chain[1].second) +
                                  "' does not check it either");
  if (Facts.Thread)
    Add(Facts.Thread, "it runs in another thread here, and each thread has a "
                      "last error of its own");
  if (Facts.Clear)
    Add(Facts.Clear, "this clears the error without reading it");
  else if (Facts.Wait)
    Add(Facts.Wait,
        "'" + calleeName(*Facts.Wait) + "' succeeds even if the launch failed");
  return Notes;
}

void UncheckedLaunchCheck::checkLaunch(const UncheckedLaunch &Facts,
                                       ASTContext &AST, UnseenCode &Unseen) {
  const SourceManager &Sources = AST.getSourceManager();
  const std::string Kernel = calleeName(*Facts.Launch);
  Finding Found;
  Found.Loc = Sources.getFileLoc(Facts.Launch->getBeginLoc());
  Found.Message =
      (Kernel.empty() ? "this launch" : "the launch of '" + Kernel + "'") +
      " is not checked with cudaGetLastError or cudaPeekAtLastError";
  Found.Function = functionName(*Facts.Chain.front().second);
  for (const auto &[Start, Function] : Facts.Chain) {
    if (Unseen.rejectedAfter(*Start, *Function, mayNameErrorCheck))
      return;
    if (const auto Macro = Unseen.launchCheckAfter(*Start, *Function))
      return blame(*Macro, std::move(Found), "launches go unchecked");
  }
  if (Facts.Helper)
    if (const auto Check = dormantCheckIn(*Facts.Helper, Unseen))
      return blame(*Check, std::move(Found), "launches go unchecked");
  Found.Notes = explain(Facts, Sources);
  // A function that returns a status has vouched for its launches; after any
  // other, a caller may still check.
  if (const FunctionDecl &Outermost = *Facts.Chain.back().second;
      !Facts.Clear && !Facts.Thread && Outermost.isExternallyVisible() &&
      !Outermost.hasAttr<CUDAGlobalAttr>() &&
      !Outermost.getReturnType()->isIntegralOrEnumerationType() &&
      !Outermost.isMain()) {
    Found.Level = Severity::Low;
    Found.Notes.push_back(
        {Sources.getFileLoc(Outermost.getLocation()),
         "callers of '" + functionName(Outermost) +
             "' in other files are not seen, and may check it"});
  }
  Found.Fix =
      repairs(AST).checkLaunch(*Facts.Launch, *Facts.Chain.front().second);
  const SourceLocation End = Facts.Launch->getEndLoc();
  if (Found.Fix.exists() || !Sources.isMacroBodyExpansion(End))
    return report(Found, AST);
  if (const auto [First, IsNew] =
          InMacros.try_emplace(Sources.getSpellingLoc(End), Found);
      !IsNew && First->second.Loc != Found.Loc)
    First->second.Notes.push_back({Found.Loc, "the macro is also used here"});
}

void UncheckedLaunchCheck::checkUnit(ASTContext &AST, UnseenCode &Unseen) {
  LastErrorFlow Flow(AST, [&](const FunctionDecl &Helper) {
    return dormantCheckIn(Helper, Unseen).has_value();
  });
  for (const UncheckedLaunch &Facts : Flow.uncheckedLaunches())
    checkLaunch(Facts, AST, Unseen);
  for (const auto &[Place, Found] : std::exchange(InMacros, {}))
    report(Found, AST);
}

} // namespace warptidy
