#include "analysis/host/StatusFlow.h"
#include "analysis/Syntax.h"
#include "analysis/UserCode.h"
#include "analysis/convergence/SourceWords.h"
#include "analysis/host/Functions.h"
#include "analysis/host/Names.h"
#include "cuda/Libraries.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace warptidy {

/// Of calls that are followed.
static constexpr unsigned MaxStatusDepth = 4;

static StringRef enumName(QualType Type) {
  const EnumDecl *Enum = Type.isNull() ? nullptr : Type->getAsEnumDecl();
  if (!Enum)
    return "";
  const TypedefNameDecl *Alias = Enum->getTypedefNameForAnonDecl();
  return Alias ? Alias->getName() : Enum->getName();
}

bool isStatusType(QualType Type) { return namesStatusType(enumName(Type)); }

static SmallVector<const FunctionDecl *, 1> calleesOf(const CallExpr &Call) {
  return namedFunctions(Call.getCallee()->IgnoreParenImpCasts());
}

static QualType resultType(const CallExpr &Call) {
  const auto Callees = calleesOf(Call);
  return Call.isTypeDependent() && !Callees.empty()
             ? Callees.front()->getReturnType()
             : Call.getType();
}

bool setsLastError(const CallExpr &Call) {
  return llvm::is_contained({"cudaError", "cudaError_t"},
                            enumName(resultType(Call)));
}

static bool isBelow(const Stmt *Inner, const Stmt *Outer,
                    HostFunction &Function) {
  while (Inner && Inner != Outer)
    Inner = Function.parent(Inner);
  return Inner;
}

/// Whether a test of \p Variable guards an exit or a throw.
static bool exitsOn(const VarDecl *Variable, HostFunction &Function) {
  return llvm::any_of(Function.statements(), [&](const Stmt *Use) {
    if (!isa<DeclRefExpr>(Use) || variableOf(Use) != Variable)
      return false;
    const Stmt *Outer = Use;
    while (isa_and_nonnull<Expr>(Outer))
      Outer = Function.parent(Outer);
    const auto *Test = dyn_cast_or_null<IfStmt>(Outer);
    return Test && llvm::any_of(Function.statements(), [&](const Stmt *Exit) {
             const auto *Call = dyn_cast<CallExpr>(Exit);
             const FunctionDecl *Callee =
                 Call ? Call->getDirectCallee() : nullptr;
             return (isa<CXXThrowExpr>(Exit) ||
                     (Callee && Callee->isNoReturn())) &&
                    isBelow(Exit, Test, Function);
           });
  });
}

static bool mayReturnFailure(const CallExpr &Call, unsigned Depth);

/// Whether \p Value, as \p Function returns it, may be a failure.
static bool mayBeFailure(const Expr &Value, HostFunction &Function,
                         unsigned Depth) {
  if (const auto *Call = dyn_cast<CallExpr>(Value.IgnoreParenImpCasts()))
    return !isStatusType(resultType(*Call)) ||
           mayReturnFailure(*Call, Depth + 1);
  if (!Value.isValueDependent())
    if (const auto Constant =
            Value.getIntegerConstantExpr(Function.decl().getASTContext()))
      return !Constant->isZero();
  const VarDecl *Variable = variableOf(&Value);
  return !Variable || !exitsOn(Variable, Function);
}

static bool mayReturnFailure(const FunctionDecl &Callee, unsigned Depth) {
  if (llvm::any_of(Callee.parameters(), [](const ParmVarDecl *Parameter) {
        return isStatusType(Parameter->getType().getNonReferenceType());
      }))
    return false;
  const FunctionDecl *Definition = nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (isInSystemHeader(Callee) || Depth > MaxStatusDepth ||
      (Method && Method->isVirtual()) || !Callee.getBody(Definition))
    return true;
  HostFunction Body(*Definition);
  return llvm::any_of(Body.statements(), [&](const Stmt *Statement) {
    const auto *Return = dyn_cast<ReturnStmt>(Statement);
    return Return && Return->getRetValue() &&
           mayBeFailure(*Return->getRetValue(), Body, Depth);
  });
}

static bool mayReturnFailure(const CallExpr &Call, unsigned Depth) {
  if (!Call.isPRValue() && !Call.isTypeDependent())
    return false;
  if (!isStatusType(resultType(Call)))
    return false;
  return llvm::all_of(calleesOf(Call), [&](const FunctionDecl *Callee) {
    return (!Call.isTypeDependent() || isStatusType(Callee->getReturnType())) &&
           mayReturnFailure(*Callee, Depth);
  });
}

bool mayReturnFailure(const CallExpr &Call) {
  return mayReturnFailure(Call, 0);
}

/// The outermost expression whose value is that of \p Value.
static const Stmt *carrierOf(const Stmt *Value, HostFunction &Function) {
  while (const Stmt *Parent = Function.parent(Value)) {
    const auto *Cast = dyn_cast<CastExpr>(Parent);
    const auto *Comma = dyn_cast<BinaryOperator>(Parent);
    const auto *Choice = dyn_cast<ConditionalOperator>(Parent);
    const auto *Block = dyn_cast<CompoundStmt>(Parent);
    if (Block && Block->body_back() == Value &&
        isa_and_nonnull<StmtExpr>(Function.parent(Block)))
      Parent = Function.parent(Block);
    else if (!isa<ParenExpr, FullExpr, MaterializeTemporaryExpr>(Parent) &&
             !(Cast && !Cast->getType()->isVoidType()) &&
             !(Comma && Comma->isCommaOp() && Comma->getRHS() == Value) &&
             !(Choice && Choice->getCond() != Value))
      break;
    Value = Parent;
  }
  return Value;
}

static bool isUnused(const Stmt *Value, const Stmt *Parent) {
  if (const auto *If = dyn_cast_or_null<IfStmt>(Parent))
    return Value != If->getCond();
  if (const auto *For = dyn_cast_or_null<ForStmt>(Parent))
    return Value != For->getCond();
  if (const auto *While = dyn_cast_or_null<WhileStmt>(Parent))
    return Value == While->getBody();
  if (const auto *Do = dyn_cast_or_null<DoStmt>(Parent))
    return Value == Do->getBody();
  if (const auto *Range = dyn_cast_or_null<CXXForRangeStmt>(Parent))
    return Value == Range->getBody();
  if (const auto *Comma = dyn_cast_or_null<BinaryOperator>(Parent))
    return Comma->isCommaOp();
  return isa_and_nonnull<CompoundStmt, SwitchCase, LabelStmt, AttributedStmt>(
      Parent);
}

static const BinaryOperator *asAssignment(const Stmt *Statement) {
  const auto *Operator = dyn_cast_or_null<BinaryOperator>(Statement);
  return Operator && Operator->getOpcode() == BO_Assign ? Operator : nullptr;
}

/// Whether \p Variable can be read where the control flow does not show it:
/// through a pointer, a reference or a lambda, or after an exception.
static bool isReadOutOfSight(const VarDecl &Variable, HostFunction &Function) {
  if (!Variable.hasLocalStorage() ||
      Variable.getDeclContext() != &Function.decl() ||
      Variable.getType()->isReferenceType() ||
      Variable.getType()->isRecordType() || Variable.hasAttr<UnusedAttr>())
    return true;
  // A dependent lambda does not list its captures yet.
  if (Function.decl().isDependentContext() &&
      Function.remember({"has a lambda"}, [&] {
        return llvm::any_of(Function.statements(), llvm::IsaPred<LambdaExpr>);
      }))
    return true;
  return llvm::any_of(
      Function.statementsAbout(&Variable), [&](const Stmt *Use) {
        if (!isa<DeclRefExpr>(Use))
          return false;
        const Stmt *Parent = Function.parent(Use);
        if (isa_and_nonnull<UnaryOperator, LambdaExpr, DeclStmt,
                            CXXConstructExpr, InitListExpr>(Parent))
          return true;
        while (Parent && !isa<CXXCatchStmt>(Parent))
          Parent = Function.parent(Parent);
        return Parent != nullptr;
      });
}

static StatusFate fateOf(const Expr &Status, HostFunction &Function,
                         unsigned Depth);
static StatusFate fateInCallee(const Stmt *Argument, HostFunction &Function,
                               unsigned Depth);

/// A search for a read of \p Variable. \p Judge is given each of them.
static auto searchForRead(const VarDecl &Variable, HostFunction &Function,
                          auto Judge) {
  return [&Variable, &Function, Judge](const Stmt *Next) {
    using Step = HostFunction::Step;
    if (const BinaryOperator *Assignment = asAssignment(Next);
        Assignment && variableOf(Assignment->getLHS()) == &Variable)
      return Step::EndPath;
    if (!isa<DeclRefExpr>(Next) || variableOf(Next) != &Variable)
      return Step::Continue;
    const BinaryOperator *Around = asAssignment(Function.parent(Next));
    return !(Around && Around->getLHS() == Next) && Judge(Next)
               ? Step::Found
               : Step::Continue;
  };
}

/// An assignment to \p Variable that can come next after \p Store, or null.
static const Expr *overwriteAfter(const Stmt *Store, const VarDecl &Variable,
                                  HostFunction &Function) {
  using Step = HostFunction::Step;
  const auto FindOtherThan = [&](const Stmt *Excluded) {
    return Function
        .findAfter(Store, {"is overwritten", &Variable, Excluded},
                   [&](const Stmt *Next) {
                     return Next == Excluded     ? Step::EndPath
                            : asAssignment(Next) ? Step::Found
                                                 : Step::Continue;
                   })
        .value_or(nullptr);
  };
  const Stmt *Next = FindOtherThan(nullptr);
  // A loop leads back to the store itself.
  return cast_or_null<Expr>(Next == Store ? FindOtherThan(Store) : Next);
}

static StatusFate fateInVariable(const VarDecl &Variable, const Stmt *Store,
                                 HostFunction &Function, unsigned Depth) {
  if (Function.remember({"is read out of sight", &Variable},
                        [&] { return isReadOutOfSight(Variable, Function); }))
    return {};
  const auto FateOfRead = [&](const Stmt *Read) {
    return fateInCallee(carrierOf(Read, Function), Function, Depth);
  };
  if (Function.findAfter(
          Store, {"is read", &Variable, Depth},
          searchForRead(Variable, Function, [&](const Stmt *Read) {
            return FateOfRead(Read).What != StatusFate::Ignored;
          })) != nullptr)
    return {};
  if (Function.findAfter(Store, {"is handed on", &Variable},
                         searchForRead(Variable, Function, [](const Stmt *) {
                           return true;
                         })) != nullptr) {
    // The last function that ignores it takes the blame.
    const Stmt *Last = nullptr;
    Function.searchAfter(
        Store, searchForRead(Variable, Function, [&](const Stmt *Read) {
          Last = Read;
          return false;
        }));
    StatusFate Handed = FateOfRead(Last);
    Handed.Variable = &Variable;
    return Handed;
  }
  const Expr *Overwrite = overwriteAfter(Store, Variable, Function);
  return {Overwrite ? StatusFate::Overwritten : StatusFate::NeverRead,
          &Variable, Overwrite};
}

const FunctionDecl *userBodyCalledBy(const Stmt *Statement) {
  const auto *Call = dyn_cast<CallExpr>(Statement);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const FunctionDecl *Definition = nullptr;
  return Callee && !isa<CUDAKernelCallExpr>(Call) &&
                 Callee->getBody(Definition) && !isInSystemHeader(*Definition)
             ? Definition
             : nullptr;
}

/// The parameter that takes \p Argument, in a body that is sure to run.
static const ParmVarDecl *receiverOf(const Stmt *Argument,
                                     const CallExpr &Call) {
  const FunctionDecl *Definition = userBodyCalledBy(&Call);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Definition);
  if (!Definition || (Method && Method->isVirtual()) ||
      Definition->isInvalidDecl() || Definition->isDependentContext() ||
      Definition->isDefaulted())
    return nullptr;
  for (const auto [Given, Parameter] : llvm::zip(
           llvm::drop_begin(Call.arguments(), passesObject(Call, Definition)),
           Definition->parameters()))
    if (Given == Argument)
      return Parameter;
  return nullptr;
}

SourceLocation unseenUseOf(const ParmVarDecl &Parameter) {
  const Stmt *Body = cast<FunctionDecl>(Parameter.getDeclContext())->getBody();
  const ASTContext &AST = Parameter.getASTContext();
  llvm::DenseSet<SourceLocation> Seen;
  for (const Stmt *Use : statementsOf(Body))
    if (isa<DeclRefExpr, MemberExpr>(Use))
      Seen.insert(AST.getSourceManager().getFileLoc(Use->getEndLoc()));
  for (const Token &Each : tokensOf(Body->getSourceRange(), AST))
    if (Parameter.getIdentifier() && wordOf(Each) == Parameter.getName() &&
        !Seen.contains(Each.getLocation()))
      return Each.getLocation();
  return {};
}

/// Whether the function of \p Parameter exists to do what `(void)` does.
static bool isSink(const ParmVarDecl &Parameter, bool IsCastToVoid) {
  const auto &Function = *cast<FunctionDecl>(Parameter.getDeclContext());
  const std::string Name = Function.getNameAsString();
  if (NameWords(Name).has({"ignore", "discard", "unused", "unchecked"}))
    return true;
  return (IsCastToVoid || !Parameter.getIdentifier() ||
          Parameter.hasAttr<UnusedAttr>()) &&
         Function.getNumParams() == 1 && !namesCheck(Name) &&
         unseenUseOf(Parameter).isInvalid();
}

static StatusFate fateInCallee(const Stmt *Argument, HostFunction &Function,
                               unsigned Depth) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Function.parent(Argument));
  const ParmVarDecl *Parameter = Call ? receiverOf(Argument, *Call) : nullptr;
  if (!Parameter || Depth > MaxStatusDepth)
    return {};
  HostFunction Body(*cast<FunctionDecl>(Parameter->getDeclContext()));
  StatusFate Fate{StatusFate::Ignored, nullptr, nullptr, {Parameter}};
  bool IsCastToVoid = false;
  for (const Stmt *Use : Body.statements()) {
    if (!isa<DeclRefExpr>(Use) || variableOf(Use) != Parameter)
      continue;
    const bool IsReturned =
        isa_and_nonnull<ReturnStmt>(Body.parent(carrierOf(Use, Body)));
    const StatusFate Next = IsReturned
                                ? fateOf(*Call, Function, Depth + 1)
                                : fateOf(*cast<Expr>(Use), Body, Depth + 1);
    if (Next.What == StatusFate::Read ||
        (IsReturned && Next.What == StatusFate::CastToVoid))
      return Next;
    if (IsReturned)
      Fate.Variable = Next.Variable;
    IsCastToVoid |= Next.What == StatusFate::CastToVoid;
    llvm::append_range(Fate.Receivers, Next.Receivers);
  }
  return isSink(*Parameter, IsCastToVoid) ? StatusFate{StatusFate::CastToVoid}
                                          : Fate;
}

static StatusFate fateOf(const Expr &Status, HostFunction &Function,
                         unsigned Depth) {
  const Stmt *Value = carrierOf(&Status, Function);
  const Stmt *Parent = Function.parent(Value);
  if (isUnused(Value, Parent))
    return {StatusFate::Dropped};
  if (isa_and_nonnull<CastExpr>(Parent))
    return {StatusFate::CastToVoid};
  if (const BinaryOperator *Assignment = asAssignment(Parent)) {
    const Stmt *Whole = carrierOf(Assignment, Function);
    const VarDecl *Variable = variableOf(Assignment->getLHS());
    if (Variable && isUnused(Whole, Function.parent(Whole)))
      return fateInVariable(*Variable, Assignment, Function, Depth);
  }
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Parent))
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared);
          Variable && Variable->getInit() == Value)
        return fateInVariable(*Variable, &Status, Function, Depth);
  return fateInCallee(Value, Function, Depth);
}

StatusFate fateOf(const CallExpr &Call, HostFunction &Function) {
  return fateOf(Call, Function, 0);
}

bool releasesResource(const CallExpr &Call) {
  const NameWords Words(calleeName(Call));
  return Words.endsWith({"reset", "exit"}) ||
         Words.has({"free", "destroy", "release", "unbind", "unregister",
                    "unload", "detach", "shutdown"});
}

static FailureCost failureCost(const CallExpr &Call, unsigned Depth) {
  // The user's wrapper costs what the calls in it cost.
  std::optional<FailureCost> Worst;
  if (const FunctionDecl *Callee = userBodyCalledBy(&Call);
      Callee && Depth < MaxStatusDepth)
    for (const Stmt *Next : statementsOf(Callee->getBody()))
      if (const auto *Inner = dyn_cast<CallExpr>(Next);
          Inner && (isa<CUDAKernelCallExpr>(Inner) || mayReturnFailure(*Inner)))
        Worst = std::max(Worst.value_or(FailureCost::Minor),
                         isa<CUDAKernelCallExpr>(Inner)
                             ? FailureCost::WrongData
                             : failureCost(*Inner, Depth + 1));
  if (Worst)
    return *Worst;

  const NameWords Words(calleeName(Call));
  if (releasesResource(Call) || Words.has({"profiler", "prefetch", "advise"}) ||
      (Words.has({"event"}) && Words.has({"create", "record", "elapsed"})) ||
      (Words.has({"config"}) && Words.has({"cache", "shared"})))
    return FailureCost::Minor;
  return Words.has({"alloc", "allocate", "malloc", "memcpy", "memset", "launch",
                    "exec", "execute"}) ||
                 (Words.has({"get", "set"}) && Words.has({"vector", "matrix"}))
             ? FailureCost::WrongData
             : FailureCost::WrongState;
}

FailureCost failureCost(const CallExpr &Call) { return failureCost(Call, 0); }

} // namespace warptidy
