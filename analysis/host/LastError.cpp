#include "analysis/host/LastError.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/host/Functions.h"
#include "analysis/host/HostThreads.h"
#include "analysis/host/Names.h"
#include "analysis/host/StatusFlow.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warptidy {

using Step = HostFunction::Step;

static bool isThrownAway(const CallExpr &Call, HostFunction &Function) {
  const StatusFate::KindTy Fate = fateOf(Call, Function).What;
  const SourceManager &Sources =
      Function.decl().getASTContext().getSourceManager();
  // Handing it to a macro is an attempt to check it.
  return Fate == StatusFate::CastToVoid ||
         (Fate == StatusFate::Dropped &&
          !Sources.isMacroArgExpansion(Call.getRParenLoc()));
}

bool clearsLastError(const CallExpr &Call, HostFunction &Function) {
  return calleeName(Call) == "cudaGetLastError" && isThrownAway(Call, Function);
}

static bool waitsForDevice(const CallExpr &Call) {
  const std::string Name = calleeName(Call);
  return Name.starts_with("cu") && (Name.ends_with("Synchronize") ||
                                    (StringRef(Name).contains("Memcpy") &&
                                     !StringRef(Name).contains("Async") &&
                                     !StringRef(Name).contains("ToSymbol")));
}

/// A helper that checks the last error is told no more than where it is called.
static bool takesOnlyLabels(const CallExpr &Call) {
  return llvm::all_of(Call.arguments(), [](const Expr *Argument) {
    const QualType Type = Argument->IgnoreParenImpCasts()->getType();
    if (const auto *Inner = dyn_cast<CallExpr>(Argument->IgnoreParenImpCasts());
        isStatusType(Type) || (Inner && mayReturnFailure(*Inner)))
      return false;
    const clang::Type *Element = Type->getPointeeOrArrayElementType();
    return !Type->isPointerType() || Element->isCharType() ||
           Element->isRecordType();
  });
}

/// Whether the arguments of \p Call are `__FILE__`, `__LINE__` and messages.
static bool takesOnlyItsPlace(const CallExpr &Call) {
  bool HasText = false, HasLine = false;
  for (const Expr *Argument : Call.arguments()) {
    const Expr *Bare = Argument->IgnoreParenImpCasts();
    if (isa<StringLiteral, PredefinedExpr>(Bare))
      HasText = true;
    else if (isa<IntegerLiteral>(Bare) && Bare->getBeginLoc().isMacroID())
      HasLine = true;
    else
      return false;
  }
  return HasText && HasLine;
}

/// For a function with no body in sight.
static bool looksLikeLaunchCheck(const CallExpr &Call) {
  const std::string Name = calleeName(Call);
  // A number that is called an error is one of arithmetic.
  if (!takesOnlyLabels(Call) || Call.getType()->isFloatingType())
    return false;
  return namesErrorCheck(Name) || (namesCheck(Name) && takesOnlyItsPlace(Call));
}

/// Whether no branch or loop holds \p Statement, but for those that also hold
/// \p Start.
static bool isUnconditional(const Stmt *Statement, HostFunction &Function,
                            const Stmt *Start = nullptr) {
  llvm::SmallPtrSet<const Stmt *, 8> Shared;
  for (; Start; Start = Function.parent(Start))
    Shared.insert(Start);
  for (const Stmt *At = Statement; At && !Shared.contains(At);
       At = Function.parent(At)) {
    const auto *Binary = dyn_cast<BinaryOperator>(At);
    if (isa<Expr>(At) ? isa<AbstractConditionalOperator>(At) ||
                            (Binary && Binary->isLogicalOp())
                      : !isa<CompoundStmt, DoStmt, DeclStmt, ReturnStmt>(At))
      return false;
  }
  return true;
}

LastErrorFlow::Summary LastErrorFlow::summarise(HostFunction &Body) {
  const auto Reads = [&](const Stmt *Next) {
    return effectOf(Next, Body) == Effect::Reads;
  };
  Summary Result;
  bool MayHaveLeft = false;
  for (const Stmt *Next : Body.statements()) {
    MayHaveLeft |= isa<ReturnStmt, GotoStmt>(Next);
    const Effect Kind = effectOf(Next, Body);
    if (Kind == Effect::Reads) {
      const auto *Call = dyn_cast<CallExpr>(Next);
      Result.HandsBack = !Result.HasRead && Call &&
                         calleeName(*Call) == "cudaGetLastError" &&
                         isa_and_nonnull<ReturnStmt>(Body.parent(Call));
      Result.HasRead = true;
      if (Result.First == Effect::None)
        Result.First = Kind;
    } else if (Kind == Effect::Clears && Result.First == Effect::None &&
               !MayHaveLeft && isUnconditional(Next, Body) &&
               llvm::none_of(statementsOf(Next), Reads)) {
      Result.First = Kind;
    }
  }
  if (Result.First == Effect::None && hasReadingDestructor(Body))
    Result.First = Effect::Reads;
  return Result;
}

LastErrorFlow::Summary LastErrorFlow::summaryOf(const FunctionDecl &Function) {
  const FunctionDecl *Definition = nullptr;
  if (Function.isInStdNamespace() || Function.hasAttr<CUDAGlobalAttr>() ||
      !Function.getBody(Definition))
    return {};
  if (const auto [Known, IsNew] = Summaries.try_emplace(Definition); !IsNew)
    return Known->second;
  const Summary Result = summarise(bodyOf(*Definition));
  return Summaries[Definition] = Result;
}

bool LastErrorFlow::hasReadingDestructor(HostFunction &Function) {
  return llvm::any_of(Function.statements(), [&](const Stmt *Next) {
    const auto *Construction = dyn_cast<CXXConstructExpr>(Next);
    const CXXDestructorDecl *Destructor =
        Construction
            ? Construction->getConstructor()->getParent()->getDestructor()
            : nullptr;
    if (!Destructor || isInSystemHeader(*Destructor))
      return false;
    return Destructor->hasBody()
               ? reads(*Destructor)
               : mayNameErrorCheck(Destructor->getParent()->getName());
  });
}

LastErrorFlow::Effect LastErrorFlow::effectOfCall(const CallExpr &Call,
                                                  HostFunction &Function) {
  const std::string Name = calleeName(Call);
  if (Name == "cudaGetLastError")
    return isThrownAway(Call, Function) ? Effect::Clears : Effect::Reads;
  if (Name == "cudaPeekAtLastError")
    return Effect::Reads;
  const auto Callees = namedFunctions(Call.getCallee()->IgnoreParenImpCasts());
  if (llvm::none_of(Callees, [](const FunctionDecl *Callee) {
        return Callee->hasBody() || isInSystemHeader(*Callee) ||
               Callee->hasAttr<CUDAGlobalAttr>();
      }))
    return looksLikeLaunchCheck(Call) ? Effect::Reads : Effect::None;

  bool Clears = true;
  for (const FunctionDecl *Callee : Callees) {
    const Summary Does = summaryOf(*Callee);
    const bool IsLost = Does.HandsBack && isThrownAway(Call, Function);
    if (Does.First == Effect::Reads && !IsLost)
      return Effect::Reads;
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    Clears &= Does.First != Effect::None && !(Method && Method->isVirtual());
  }
  return Clears ? Effect::Clears : Effect::None;
}

LastErrorFlow::Effect LastErrorFlow::effectOf(const Stmt *Statement,
                                              HostFunction &Function) {
  if (const auto *Call = dyn_cast<CallExpr>(Statement))
    return effectOfCall(*Call, Function);
  return isa<CXXConstructExpr, LambdaExpr>(Statement) &&
                 llvm::any_of(namedFunctions(Statement),
                              [&](const FunctionDecl *Callee) {
                                return reads(*Callee);
                              }) &&
                 !threadStartedAt(*Statement, Function)
             ? Effect::Reads
             : Effect::None;
}

/// Whether \p Read hands the last error to a function that ignores it.
static bool isInVain(const Stmt *Read, HostFunction &Function) {
  const auto *Call = dyn_cast<CallExpr>(Read);
  return Call && setsLastError(*Call) &&
         fateOf(*Call, Function).What == StatusFate::Ignored;
}

LastErrorFlow::Reading LastErrorFlow::readingAfter(const CallExpr &Call,
                                                   HostFunction &Function) {
  const auto IsRead = [&](bool PastLaunches) {
    return Function
        .findAfter(&Call, {"reads the status", {}, unsigned(PastLaunches)},
                   [&](const Stmt *Next) {
                     const Effect Kind = effectOf(Next, Function);
                     if (Kind == Effect::Reads && !isInVain(Next, Function))
                       return Step::Found;
                     return Kind == Effect::Clears ||
                                    (!PastLaunches &&
                                     isa<CUDAKernelCallExpr>(Next))
                                ? Step::EndPath
                                : Step::Continue;
                   })
        .value_or(nullptr);
  };
  if (!summaryOf(Function.decl()).HasRead || !IsRead(/*PastLaunches=*/true))
    return Reading::Never;
  return IsRead(/*PastLaunches=*/false) ? Reading::Directly
                                        : Reading::AfterLaunch;
}

/// OpenMP keeps its threads, so a later region may read what one has left.
static bool mayRunInTeam(const Stmt *Statement, HostFunction &Function) {
  const FunctionDecl *Callee = userBodyCalledBy(Statement);
  return parallelRegionAround(*Statement, Function) ||
         (Callee && hasParallelRegion(*Callee));
}

/// One that returns a status or an integer vouches for its launches.
static bool mayLeaveCheckToCallers(const FunctionDecl &Function) {
  return !Function.isMain() && !Function.hasAttr<CUDAGlobalAttr>() &&
         !Function.getReturnType()->isIntegralOrEnumerationType();
}

LastErrorFlow::Effect LastErrorFlow::effectOnLaunch(const Stmt *Statement,
                                                    HostFunction &Function,
                                                    bool IsInTeam) {
  const Effect Kind = effectOf(Statement, Function);
  return Kind != Effect::None && IsInTeam && !mayRunInTeam(Statement, Function)
             ? Effect::None
             : Kind;
}

/// Of the calls that may be the first to clear the error, the one that a search
/// meets last; or null.
const Stmt *LastErrorFlow::clearAfter(const Stmt *Start, HostFunction &Function,
                                      bool IsInTeam) {
  const auto Clears = [&](const Stmt *Next) {
    return effectOnLaunch(Next, Function, IsInTeam) == Effect::Clears;
  };
  const auto FindOtherThan = [&](const Stmt *Excluded) {
    return Function
        .findAfter(Start,
                   {IsInTeam ? "clears in a team" : "clears", {}, Excluded},
                   [&](const Stmt *Next) {
                     return Next == Excluded ? Step::EndPath
                            : Clears(Next)   ? Step::Found
                                             : Step::Continue;
                   })
        .value_or(nullptr);
  };
  const Stmt *Last = FindOtherThan(nullptr);
  if (Last && FindOtherThan(Last))
    Function.searchAfter(Start, [&](const Stmt *Next) {
      if (!Clears(Next))
        return Step::Continue;
      Last = Next;
      return Step::EndPath;
    });
  return Last;
}

bool LastErrorFlow::isReadAfter(const Site &From, UncheckedLaunch &Facts) {
  HostFunction &Body = bodyOf(*From.second);
  if (!Facts.Thread)
    Facts.Thread = parallelRegionAround(*From.first, Body);
  const bool IsInTeam = Facts.Thread != nullptr;
  const auto FindWhilePending = [&](std::string_view Name, auto IsWanted) {
    return Body.findAfter(
        From.first, {Name, {}, unsigned(IsInTeam)}, [&](const Stmt *Next) {
          const Effect Kind = effectOnLaunch(Next, Body, IsInTeam);
          return Kind == Effect::Clears ? Step::EndPath
                 : IsWanted(Next, Kind) ? Step::Found
                                        : Step::Continue;
        });
  };
  const std::optional<const Stmt *> Read =
      FindWhilePending("reads the error", [](const Stmt *, Effect Kind) {
        return Kind == Effect::Reads;
      });
  if ((Read ? *Read != nullptr : summaryOf(*From.second).HasRead) ||
      Body.remember({"has a reading destructor"},
                    [&] { return hasReadingDestructor(Body); }))
    return true;

  if (const Stmt *Clear = clearAfter(From.first, Body, IsInTeam))
    Facts.Clear = cast<CallExpr>(Clear);
  const auto Waits = [](const Stmt *Next, Effect) {
    return isa<CallExpr>(Next) && waitsForDevice(*cast<CallExpr>(Next));
  };
  if (!Facts.Wait)
    Facts.Wait = cast_or_null<CallExpr>(
        FindWhilePending("waits", Waits).value_or(nullptr));
  const auto CallsHelper = [&](const Stmt *Next, Effect) {
    const FunctionDecl *Helper = userBodyCalledBy(Next);
    return Helper && WouldCheck && WouldCheck(*Helper);
  };
  if (!Facts.Helper)
    if (const Stmt *Call =
            FindWhilePending("would check", CallsHelper).value_or(nullptr))
      Facts.Helper = userBodyCalledBy(Call);
  return false;
}

LastErrorFlow::Verdict
LastErrorFlow::follow(const Site &From, UncheckedLaunch &Facts,
                      llvm::DenseSet<const FunctionDecl *> &Seen) {
  const FunctionDecl &Function = *From.second;
  HostFunction &Body = bodyOf(Function);
  if (const Stmt *Start = threadStartedAt(*From.first, Body)) {
    Facts.Thread = Start;
    return Verdict::Unchecked;
  }
  Facts.Chain.push_back(From);
  const CallExpr *Earlier = Facts.Clear;
  if (isReadAfter(From, Facts))
    return Verdict::Checked;
  // Where some path avoids the clearing, a caller may still read the error.
  if (Facts.Clear != Earlier &&
      isUnconditional(Facts.Clear, Body, From.first) &&
      Function.getASTContext().getSourceManager().isBeforeInTranslationUnit(
          From.first->getBeginLoc(), Facts.Clear->getBeginLoc()))
    return Verdict::Unchecked;
  if (!Seen.insert(&Function).second)
    return Verdict::LeftToOthers;

  const std::vector<Site> Callers = Uses.lookup(Function.getCanonicalDecl());
  if (Callers.empty()) {
    const bool IsTheEnd = Facts.Wait || Facts.Clear || Facts.Thread ||
                          !mayLeaveCheckToCallers(Function);
    return IsTheEnd ? Verdict::Unchecked : Verdict::LeftToOthers;
  }
  Verdict Result = Verdict::LeftToOthers;
  const UncheckedLaunch Here = Facts;
  for (const Site &Caller : Callers) {
    UncheckedLaunch There = Here;
    if (const Verdict Next = follow(Caller, There, Seen); Next > Result) {
      Result = Next;
      Facts = std::move(There);
    }
  }
  return Result;
}

std::vector<UncheckedLaunch> LastErrorFlow::uncheckedLaunches() {
  std::vector<Site> Launches;
  for (const FunctionDecl *Function : functions())
    for (const Stmt *Next : bodyOf(*Function).statements())
      if (isa<CUDAKernelCallExpr>(Next))
        Launches.emplace_back(Next, Function);
  if (Launches.empty())
    return {};
  for (const FunctionDecl *Function : functions())
    for (const Stmt *Next : bodyOf(*Function).statements())
      for (const FunctionDecl *Used : namedFunctions(Next))
        if (Used != Function->getCanonicalDecl() &&
            !Used->hasAttr<CUDAGlobalAttr>())
          Uses[Used].emplace_back(Next, Function);

  std::vector<UncheckedLaunch> Unchecked, Open;
  // Of the functions that could leave the check to callers: who does, who not.
  llvm::DenseSet<SourceLocation> Checking, Leaving;
  for (const Site &Launch : Launches) {
    UncheckedLaunch Facts{cast<CUDAKernelCallExpr>(Launch.first), {}};
    llvm::DenseSet<const FunctionDecl *> Seen;
    const Verdict Result = follow(Launch, Facts, Seen);
    if (Result == Verdict::Checked) {
      if (Facts.Chain.size() == 1 && mayLeaveCheckToCallers(*Launch.second))
        Checking.insert(writtenAt(*Launch.second));
    } else if (Result == Verdict::Unchecked) {
      Unchecked.push_back(std::move(Facts));
    } else {
      Leaving.insert(writtenAt(*Launch.second));
      Open.push_back(std::move(Facts));
    }
  }
  // Callers are not expected to check for a function that checks another of its
  // launches itself, nor where most functions like it do.
  const bool IsTheCustom = Checking.size() > 2 * Leaving.size();
  for (UncheckedLaunch &Facts : Open)
    if (IsTheCustom ||
        Checking.contains(writtenAt(*Facts.Chain.front().second)))
      Unchecked.push_back(std::move(Facts));
  return Unchecked;
}

} // namespace warptidy
