#include "analysis/host/Functions.h"
#include "analysis/host/LastError.h"
#include "analysis/host/StatusFlow.h"
#include "analysis/host/ToleratedFailures.h"
#include "checkers/common/HostCheck.h"
#include "checkers/common/Registration.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;

namespace warptidy {
namespace {

/// Finds CUDA statuses that nothing reads.
class UncheckedResultCheck : public HostCheck {
public:
  static constexpr llvm::StringLiteral CheckName = "cuda-unchecked-result";

  UncheckedResultCheck(StringRef Name, tidy::ClangTidyContext *Context)
      : HostCheck(Name, Context), GroupsCleanup(isOn(GroupOption)) {}

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    HostCheck::storeOptions(Map);
    Options.store(Map, GroupOption, llvm::toStringRef(GroupsCleanup));
  }

private:
  /// GCC and Clang mangle `Options.get<bool>` differently, so it would not link
  /// with a clang-tidy that the other one built.
  bool isOn(StringRef Option) const {
    const StringRef Text = Options.get(Option, "true");
    if (const std::optional<bool> Word = llvm::yaml::parseBool(Text))
      return *Word;
    int Number = 1;
    if (!llvm::to_integer(Text, Number))
      configurationDiag("option '%0': '%1' is neither true nor false")
          << Option << Text;
    return Number != 0;
  }

  void checkUnit(ASTContext &AST, UnseenCode &Unseen) override;
  void checkCall(const CallExpr &Call, HostFunction &Function,
                 LastErrorFlow &Flow, UnseenCode &Unseen);

  static constexpr llvm::StringLiteral GroupOption = "GroupCleanupCalls";
  bool GroupsCleanup;
};

const Registration<UncheckedResultCheck>
    UncheckedResultRegistration({CheckTraits::Host, CheckTraits::FailedCall});

} // namespace

static Severity rankOf(FailureCost Cost) {
  if (Cost == FailureCost::Minor)
    return Severity::Low;
  return Cost == FailureCost::WrongData ? Severity::High : Severity::Medium;
}

/// Where the call is written: in a macro's definition, once for all its uses.
/// The name alone may come from a macro that only renames the function.
static SourceLocation placeOf(const CallExpr &Call,
                              const SourceManager &Sources) {
  const SourceLocation End = Sources.getSpellingLoc(Call.getRParenLoc());
  SourceLocation Loc = Call.getExprLoc();
  while (Loc.isMacroID() &&
         Sources.getFileID(Loc) != Sources.getFileID(Call.getRParenLoc()))
    Loc = Sources.getImmediateMacroCallerLoc(Loc);
  return Sources.isInSystemHeader(End) ? SourceLocation()
                                       : Sources.getSpellingLoc(Loc);
}

static std::string describe(const CallExpr &Call, SourceLocation Place,
                            const StatusFate &Fate, const ASTContext &AST) {
  std::string Name = calleeName(Call);
  // The toolkit's headers rename cuMemAlloc to cuMemAlloc_v2.
  const StringRef Written =
      Lexer::getSourceText(CharSourceRange::getTokenRange(Place),
                           AST.getSourceManager(), AST.getLangOpts());
  if (Name.starts_with((Written + "_").str()))
    Name = Written;
  const std::string Subject = Name.empty() || Name.starts_with("operator(")
                                  ? "the status of this call"
                                  : "the status of '" + Name + "'";
  if (Fate.What == StatusFate::Dropped)
    return Subject + " is dropped";
  if (Fate.What == StatusFate::Ignored)
    return Subject + " is not read";
  return Subject + " is stored in '" + Fate.Variable->getNameAsString() +
         (Fate.What == StatusFate::Overwritten
              ? "' and overwritten before it is read"
              : "' and never read");
}

void UncheckedResultCheck::checkCall(const CallExpr &Call,
                                     HostFunction &Function,
                                     LastErrorFlow &Flow, UnseenCode &Unseen) {
  ASTContext &AST = Function.decl().getASTContext();
  const StatusFate Fate = fateOf(Call, Function);
  if (Fate.What == StatusFate::Read || Fate.What == StatusFate::CastToVoid ||
      clearsLastError(Call, Function) ||
      (Fate.What == StatusFate::Dropped && pollsDevice(Call)))
    return;
  if (Fate.Variable &&
      Unseen.rejectedAfter(Call, Function.decl(), [&](StringRef Word) {
        return Word == Fate.Variable->getName();
      }))
    return;

  Finding Found;
  Found.Loc = placeOf(Call, AST.getSourceManager());
  Found.Level = rankOf(failureCost(Call));
  // Nothing can be done about a clean-up that fails on the way out.
  if (Found.Loc.isInvalid() ||
      (Found.Level == Severity::Low && Function.leadsToExit(&Call)))
    return;

  // The runtime keeps a failure as its last error, too.
  if (setsLastError(Call) && calleeName(Call) != "cudaGetLastError") {
    const LastErrorFlow::Reading Later = Flow.readingAfter(Call, Function);
    if (Later == LastErrorFlow::Reading::Directly)
      return;
    if (Later == LastErrorFlow::Reading::AfterLaunch) {
      Found.Level = Severity::Low;
      Found.Notes.push_back(
          {Found.Loc, "a failure would show only later, as that of a launch"});
    }
  }

  Found.Message = describe(Call, Found.Loc, Fate, AST);
  Found.Function = functionName(Function.decl());
  if (Fate.What == StatusFate::Ignored) {
    if (const auto Helper = Unseen.culpritAmong(Fate.Receivers))
      blame(*Helper, std::move(Found), "it drops the status");
    return;
  }
  if (const std::optional<DormantCheck> Macro = Unseen.macroAround(Call))
    return blame(*Macro, std::move(Found), "it drops the status");
  if (Fate.Overwrite)
    Found.Notes.push_back(
        {AST.getSourceManager().getFileLoc(Fate.Overwrite->getExprLoc()),
         "overwritten here"});
  Found.IsRoutine = GroupsCleanup && failureCost(Call) == FailureCost::Minor;
  Found.Fix = repairs(AST).checkCall(Call, Fate.Variable, Function.decl());
  report(Found, AST);
}

void UncheckedResultCheck::checkUnit(ASTContext &AST, UnseenCode &Unseen) {
  LastErrorFlow Flow(AST);
  for (const FunctionDecl *Definition : Flow.functions()) {
    HostFunction &Function = Flow.bodyOf(*Definition);
    for (const Stmt *Statement : Function.statements())
      if (const auto *Call = dyn_cast<CallExpr>(Statement);
          Call && mayReturnFailure(*Call))
        checkCall(*Call, Function, Flow, Unseen);
  }
}

} // namespace warptidy
