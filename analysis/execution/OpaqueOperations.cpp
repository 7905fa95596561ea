// Operations on the names of absent libraries. What they give is unknown, and
// what they may do is judged by what they are given and by who gets there.

#include "analysis/OpaqueCode.h"
#include "analysis/Syntax.h"
#include "analysis/execution/Executor.h"
#include "analysis/host/Names.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace warptidy {

/// What the operands of one operation amount to.
struct Executor::OpaqueInputs {
  SmallVector<Value> Contents;
  /// The operation may change what it is given.
  bool Changes = false;
  bool HasShared = false, HasUserCode = false;
};

static bool pointsInto(Value Address, Space Where) {
  return llvm::any_of(termsOf(Address), [&](const Term &Each) {
    return Each.Part->Pointee
               ? Each.Part->Pointee->Where == Where
               : Each.Part->Kind == Op::Select &&
                     llvm::any_of(
                         Each.Part->Operands.drop_front(),
                         [&](Value Arm) { return pointsInto(Arm, Where); });
  });
}

/// Whether \p Address leads to shared memory, also through local variables.
static bool leadsToShared(Value Address, const LocalMemory &Locals,
                          unsigned Depth = 3) {
  if (pointsInto(Address, Space::Shared))
    return true;
  return Depth && llvm::any_of(termsOf(Address), [&](const Term &Each) {
           const MemoryObject *Object = Each.Part->Pointee;
           return Object && Object->Where == Space::Local &&
                  llvm::any_of(
                      Locals.get(Object->Slot).Known, [&](const Cell &Field) {
                        return leadsToShared(Field.Content, Locals, Depth - 1);
                      });
         });
}

static const Expr *bare(const Expr *E) {
  return E->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit();
}

/// A variable that starts as a literal is likely to be there for a result.
static bool awaitsResult(const Expr &Operand, const KernelTrace &Trace) {
  const VarDecl *Variable = variableOf(&Operand);
  if (!Variable || isa<ParmVarDecl>(Variable))
    return false;
  const bool Counts =
      llvm::any_of(Trace.Statements, [&](const Statement &Each) {
        const auto *Loop =
            Each.End ? nullptr : dyn_cast<ForStmt>(Each.At.Where);
        return Loop && usesName(Loop->getInit(), Variable->getName());
      });
  return !Counts && (!Variable->getInit() ||
                     !anyPart(Variable->getInit(), llvm::IsaPred<DeclRefExpr>));
}

/// The kernel's parameters and their data say nothing of the thread.
static bool isData(Value Content) {
  return Content->From & (origin::Parameter | origin::Input);
}

static bool mayNameThread(const NameWords &Words) {
  return Words.has({"thread", "tid", "lane", "laneid", "warp", "warpid", "rank",
                    "id", "idx", "index", "elect", "leader", "rand", "random",
                    "atomic", "next"});
}

void Executor::takeOpaqueOperand(const Expr *Operand, OpaqueInputs &Inputs) {
  if (isa<CXXDefaultArgExpr>(Operand))
    return;
  if (const auto *List = dyn_cast<CXXConstructExpr>(bare(Operand));
      List && isOpaque(List->getConstructor()) &&
      List->getConstructor()->getParent()->getName() == "Operand") {
    for (const Expr *Each : List->arguments())
      takeOpaqueOperand(Each, Inputs);
    return;
  }
  QualType Type = Operand->getType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  Inputs.HasUserCode |= Type->isFunctionType() || (Class && Class->isLambda());
  Value Content = evaluate(Operand), Address = nullptr;
  if (Type->isFunctionType())
    return;
  const bool IsCell = isOpaqueType(Type);
  if (IsCell || (Operand->isGLValue() && !Types::isAggregate(Type))) {
    Address = Content;
    const QualType Loaded = IsCell ? M.AST.ShortTy : Type;
    // An array's element that is lent out may be read, written or neither.
    const bool IsLent = Inputs.Changes && !pointsInto(Address, Space::Local);
    Content = IsLent ? Mem.summary(Address)
                     : Mem.load(Address, Loaded, bare(Operand));
    if (IsLent && pointsInto(Address, Space::Shared)) {
      Inputs.HasShared = true;
      Mem.clobber(Address, M.unknown(QualType()));
    } else if (!IsLent && !Type.isConstQualified() && !Type->isPointerType() &&
               pointsInto(Address, Space::Local) &&
               (Inputs.Changes ||
                (!IsCell && awaitsResult(*Operand, M.Trace)))) {
      Mem.store(Address, Loaded, M.unknown(Loaded), Operand);
    }
  }
  Inputs.HasShared |= leadsToShared(Content, M.Now.Locals);
  if (!IsCell && (Type->isPointerType() || Types::isAggregate(Type))) {
    const Value Reached = std::exchange(Content, Mem.summary(Content));
    if (Type->isPointerType() ? !Type->getPointeeType().isConstQualified()
                              : !Type.isConstant(M.AST) &&
                                    (Inputs.Changes || Type->isArrayType()))
      Mem.clobber(Reached, M.unknown(QualType()));
  }
  Inputs.Contents.push_back(Content);
}

void Executor::noteOpaque(const Expr &Part, StringRef Doubt) {
  M.noteUnmodelled(&Part, "'" + opaqueName(Part, M.AST) +
                              "' is unknown, and may " + Doubt);
}

bool Executor::isDiscarded(const Expr &Call) const {
  const Stmt *Last =
      M.Trace.Statements.empty() ? nullptr : M.Trace.Statements.back().At.Where;
  if (const auto *Return = dyn_cast_or_null<ReturnStmt>(Last);
      Return && Top->Function->getReturnType()->isVoidType())
    Last = Return->getRetValue();
  const auto *Whole = dyn_cast_or_null<Expr>(Last);
  return Whole && bare(Whole->IgnoreParenCasts()) == &Call;
}

void Executor::judgeOpaqueCall(const Expr &Call, const OpaqueInputs &Inputs) {
  const std::string Name = opaqueName(Call, M.AST);
  const NameWords Words(Name);
  const std::string Lower = StringRef(Name).lower();
  const bool Shuffles = Words.has({"shfl", "shuffle", "ballot", "vote"});
  const bool Waits =
      !Shuffles && (Words.has({"sync", "synchronize", "syncthreads", "syncwarp",
                               "syncblock", "wait", "arrive", "bar"}) ||
                    StringRef(Lower).contains("barrier"));
  const bool IsOfWarp = Shuffles || Words.has({"warp", "syncwarp"});
  const bool IsCollective =
      !IsOfWarp &&
      Words.has({"reduce", "allreduce", "scan", "broadcast", "sort", "sum",
                 "exchange"}) &&
      (Words.has({"block", "cta", "group", "all"}) || Words.all().size() == 1);
  const bool IsPlain =
      Shuffles ||
      Words.has({"assert", "check", "printf", "print", "log", "trap", "unused",
                 "unreachable", "assume", "prefetch", "atomic", "clear", "fill",
                 "sincos", "swap", "divmod"});
  const bool NamesShared = Words.has({"shared", "smem", "shmem"});
  SharedIsLent |= Inputs.HasShared || NamesShared;
  if (Inputs.HasShared || NamesShared)
    noteOpaque(Call, "access shared memory");
  if (Inputs.HasUserCode)
    noteOpaque(Call, "run the code that it is given");
  if (!Waits && !IsCollective && !SharedIsLent && !Inputs.HasUserCode &&
      (IsPlain || !Inputs.Changes))
    return;

  // A barrier of the block cannot be where only some of its threads come.
  const PathCondition &Here = *M.Now.Path;
  const bool AllMayCome =
      Here.Threads == Values.allThreads() &&
      llvm::all_of(Here.steps(), [](const PathCondition *Step) {
        return Step->Condition->isConcrete() || Step->Condition->Uniform ||
               (Step->Condition->VariesBy & origin::Untracked);
      });
  const bool OfBlock = !IsOfWarp && (Waits || IsCollective || AllMayCome);
  const bool UsesShared = llvm::any_of(M.Trace.Objects, [](const auto &Each) {
    return Each.Where == Space::Shared;
  });
  if (!OfBlock && !Waits && (!UsesShared || Here.Threads.size() == 1))
    return;
  noteOpaque(Call, "wait for other threads");
  M.assumeBarrier(&Call, OfBlock);
}

Value Executor::opaqueResult(const Expr &E, Value Content, Value Into) {
  if (!isOpaqueType(E.getType()))
    return Content;
  const Value Address = Into ? Into : allocate(&E);
  Mem.store(Address, M.AST.ShortTy, Content, &E);
  return Address;
}

Value Executor::evaluateOpaqueName(const Expr &E, const VarDecl &Named) {
  const NameWords Words(Named.getName());
  const auto *Member = dyn_cast<MemberExpr>(&E);
  // The compiler has been given this number for sizes, so it must be used.
  if (!Member && Named.isConstexpr() && Named.getType()->isIntegerType())
    return evaluate(Named.getInit());
  if (!Member || !isOpaqueType(Member->getBase()->getType()) ||
      Member->isArrow()) {
    if (Member && pointsInto(evaluate(Member->getBase()), Space::Shared))
      noteOpaque(E, "be in shared memory");
    return M.unknown(Named.getType());
  }
  const Value Address = evaluate(Member->getBase());
  if (pointsInto(Address, Space::Shared))
    noteOpaque(E, "be anywhere in its shared object");
  // Of memory that other threads see, it is not known which bytes are meant.
  const Value Whole = pointsInto(Address, Space::Local)
                          ? Mem.load(Address, M.AST.ShortTy, &E)
                          : Mem.summary(Address);
  return isData(Whole) && !mayNameThread(Words)
             ? Values.function(origin::Opaque,
                               llvm::xxh3_64bits(Named.getName()), Whole)
             : M.unknown(QualType());
}

void Executor::assignOpaque(const CXXOperatorCallExpr &Assignment) {
  OpaqueInputs Inputs;
  if (Assignment.getOperator() != OO_PlusPlus &&
      Assignment.getOperator() != OO_MinusMinus)
    takeOpaqueOperand(Assignment.getArg(1), Inputs);
  const Expr *Place = bare(Assignment.getArg(0));
  Value Address = evaluate(Assignment.getArg(0));
  if (Inputs.HasShared)
    noteOpaque(Assignment, "access shared memory");
  SharedIsLent |= Inputs.HasShared;
  if (!isOpaquePart(*Place)) {
    if (Assignment.getOperator() != OO_Equal)
      Inputs.Contents.push_back(Mem.load(Address, M.AST.ShortTy, Place));
    return Mem.store(Address, M.AST.ShortTy,
                     Values.function(origin::Opaque, 0, Inputs.Contents),
                     Place);
  }
  // It is a part of some variable. A parameter's elements lie elsewhere.
  bool IsElement = false;
  while (isOpaquePart(*Place) && isa<MemberExpr, CXXOperatorCallExpr>(Place)) {
    IsElement |= isa<CallExpr>(Place);
    Place = bare(isa<MemberExpr>(Place) ? cast<MemberExpr>(Place)->getBase()
                                        : cast<CallExpr>(Place)->getArg(0));
  }
  const VarDecl *Whole = variableOf(Place);
  Address = Top->Places.lookup(Whole);
  if (Whole && Address && isOpaqueType(Place->getType()) &&
      pointsInto(Address, Space::Local) &&
      !(IsElement && isa<ParmVarDecl>(Whole)))
    Mem.store(Address, M.AST.ShortTy, M.unknown(QualType()), Place);
}

Value Executor::evaluateOpaqueCall(const CallExpr &Call) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  if (Operator &&
      (Operator->isAssignmentOp() || Operator->getOperator() == OO_PlusPlus ||
       Operator->getOperator() == OO_MinusMinus)) {
    assignOpaque(*Operator);
    return M.unknown(QualType());
  }
  const FunctionDecl &Callee = *Call.getDirectCallee();
  const bool IsCall = Operator ? Operator->getOperator() == OO_Call
                               : !isa<CXXMemberCallExpr>(Call);
  OpaqueInputs Inputs;
  Inputs.Changes = IsCall && isDiscarded(Call);
  ArrayRef<const Expr *> Written(Call.getArgs(), Call.getNumArgs());
  const Expr *Object =
      bare(Operator && IsCall ? Written.consume_front() : Call.getCallee());
  if (const auto *Member = dyn_cast<MemberExpr>(Object);
      Member && isOpaquePart(*Member))
    Object = Member->getBase();
  else if (isOpaquePart(*Object) && isa<DeclRefExpr>(Object))
    Object = nullptr;
  if (Object) {
    // A parameter is no result, and a shared object may be a barrier.
    const llvm::SaveAndRestore Receives(
        Inputs.Changes,
        IsCall &&
            (Inputs.Changes ? !isa_and_nonnull<ParmVarDecl>(variableOf(Object))
                            : anyPart(Object, [](const Stmt &Part) {
                                const VarDecl *Variable = variableOf(&Part);
                                return Variable &&
                                       Variable->hasAttr<CUDASharedAttr>();
                              })));
    takeOpaqueOperand(Object, Inputs);
  }
  const bool IsOnData =
      !Object || (!Inputs.Contents.empty() && isData(Inputs.Contents.front()));
  for (const Expr *Each : Written)
    takeOpaqueOperand(Each, Inputs);
  if (!M.Now.Path)
    return Values.constant(0);

  if (IsCall)
    judgeOpaqueCall(Call, Inputs);
  else if (Inputs.HasShared)
    noteOpaque(Call, "access shared memory");
  if (Callee.getIdentifier() && Callee.getName() == "govern" &&
      (!M.Trace.Syncs.empty() ||
       anyPart(Top->Function->getBody(), [](const Stmt &Part) {
         const VarDecl *Variable = variableOf(&Part);
         return Variable && Variable->hasAttr<CUDASharedAttr>();
       })))
    noteOpaque(Call, "repeat the statement behind it");
  const std::string Name = opaqueName(Call, M.AST);
  if (IsCall &&
      (Inputs.Contents.empty() || !IsOnData || mayNameThread(NameWords(Name))))
    return M.unknown(QualType());
  return Values.function(origin::Opaque,
                         IsCall ? llvm::xxh3_64bits(Name)
                                : Callee.getOverloadedOperator(),
                         Inputs.Contents, M.Layout.range(Call.getType()));
}

void Executor::constructOpaque(Value Address,
                               const CXXConstructExpr &Construction) {
  OpaqueInputs Inputs;
  for (const Expr *Each : Construction.arguments())
    takeOpaqueOperand(Each, Inputs);
  if (M.Now.Path && (Inputs.HasShared || Inputs.HasUserCode))
    judgeOpaqueCall(Construction, Inputs);
  Mem.store(Address, M.AST.ShortTy,
            Values.function(origin::Opaque, 0, Inputs.Contents), &Construction);
}

Value Executor::evaluateOpaque(const Expr *E, Value Into) {
  if (const auto *Load = dyn_cast<ImplicitCastExpr>(E);
      Load && Load->getCastKind() == CK_LValueToRValue) {
    const Expr *Name = Load->getSubExpr()->IgnoreParens();
    const auto *Variable =
        dyn_cast_or_null<VarDecl>(Name->getReferencedDeclOfCallee());
    if (!Variable || !isa<DeclRefExpr, MemberExpr>(Name))
      return nullptr;
    if (isOpaque(Variable) && Variable->getType()->isIntegerType()) {
      M.Trace.LostControlFlow = true;
      return evaluateOpaqueName(*Name, *Variable);
    }
    // Clang would fold `const int Lane = lib::lane()` to its guess.
    if (!Variable->isLocalVarDecl() || Variable->isConstexpr() ||
        !isa<DeclRefExpr>(Name) || !cast<DeclRefExpr>(Name)->isNonOdrUse() ||
        !guessIn(Variable->getInit()))
      return nullptr;
    const Value Place = Top->Places.lookup(Variable);
    return Place ? loadFrom(Name, Place) : M.unknown(E->getType());
  }
  if (isa<CXXConstructExpr>(E) || !isOpaquePart(*E))
    return nullptr;
  // No repair may rest on such a trace.
  M.Trace.LostControlFlow = true;
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return opaqueResult(*E, evaluateOpaqueCall(*Call), Into);
  const auto *Named = dyn_cast<VarDecl>(E->getReferencedDeclOfCallee());
  if (!Named)
    return nullptr;
  const Value Address = allocate(E);
  Mem.store(Address, isOpaqueType(E->getType()) ? M.AST.ShortTy : E->getType(),
            evaluateOpaqueName(*E, *Named), E);
  return Address;
}

} // namespace warptidy
