// The expressions of host code, and what the standard library does.

#include "analysis/Syntax.h"
#include "analysis/models/Intrinsics.h"
#include "analysis/streams/HostRun.h"
#include "cuda/Libraries.h"

using namespace clang;

namespace warptidy {

HostValue HostRun::allocate(Buffer::KindTy Kind, SourceLocation Origin,
                            StringRef Name, bool KeepsCells) {
  return {HostValue::Pointer, 0,
          &Buffers.emplace_back(
              Buffer{Kind, Origin, Name.str(), false, KeepsCells})};
}

HostValue HostRun::placeOf(const VarDecl &Variable) {
  if (const auto Place = Top->Places.find(&Variable);
      Place != Top->Places.end())
    return Place->second;
  if (Variable.hasLocalStorage() || Variable.getType()->isReferenceType())
    return {};
  HostValue &Place = Globals[Variable.getCanonicalDecl()];
  if (!Place.Target) {
    Place = allocate(Variable.hasAttrs() ? Buffer::Unknown : Buffer::Pageable,
                     Variable.getLocation(), Variable.getNameAsString(), true);
    Place.Target->HasEscaped = true;
  }
  return Place;
}

HostValue HostRun::read(HostValue Address, const Expr &Place) {
  // A volatile read may be how the host waits for a kernel.
  if (Now && Place.getType().isVolatileQualified())
    Now->Pending.clear();
  touchOnHost(Address, Layout.sizeOf(Place.getType()), false, Place);
  return Now && !Place.refersToBitField() ? Now->load(Address) : HostValue();
}

void HostRun::write(HostValue Address, HostValue Content, const Expr &Place) {
  if (!Place.getType().isVolatileQualified())
    touchOnHost(Address, Layout.sizeOf(Place.getType()), true, Place);
  if (Now)
    Now->store(Address, Content);
}

HostValue HostRun::evaluate(const Expr *E) {
  if (!E || !withinBudget())
    return {};
  if (E->isInstantiationDependent() || E->containsErrors()) {
    Now = HostState();
    return {};
  }
  E = E->IgnoreParens();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(*Cast);
  if (const VarDecl *Variable = variableOf(E))
    return placeOf(*Variable);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(*Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(*Unary);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(*Call);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return construct(*Construction);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    const HostValue Base = evaluate(Element->getBase());
    return combine(BO_Add, Base, evaluate(Element->getIdx()),
                   Element->getBase()->getType());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const HostValue Object = evaluate(Member->getBase());
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field || !Member->isGLValue() || Field->getType()->isReferenceType())
      return {};
    return Object.moved(Field->isBitField()
                            ? std::nullopt
                            : std::optional(Layout.offsetOf(*Field)));
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    SmallVector<HostValue, 2> Arms;
    branch(
        evaluate(Choice->getCond()),
        [&] { Arms.push_back(evaluate(Choice->getTrueExpr())); },
        [&] { Arms.push_back(evaluate(Choice->getFalseExpr())); });
    if (Arms.front() == Arms.back() || !Now)
      return Arms.front();
    Now->escape(Arms.front());
    Now->escape(Arms.back());
    return {};
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
    const HostValue Content = evaluate(Temporary->getSubExpr());
    if (Types::isAggregate(E->getType()) || !Now)
      return Content;
    const HostValue Place =
        allocate(Buffer::Pageable, E->getExprLoc(), "", true);
    Now->store(Place, Content);
    return Place;
  }
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return evaluate(Default->getExpr());
  if (isa<FullExpr, CXXBindTemporaryExpr>(E))
    return evaluate(cast<Expr>(*E->child_begin()));
  if (isa<CXXThisExpr>(E))
    return Top->This;
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(E))
    return HostValue::of(0);
  if (isa<IntegerLiteral, CXXBoolLiteralExpr, UnaryExprOrTypeTraitExpr,
          DeclRefExpr, SubstNonTypeTemplateParmExpr>(E)) {
    const std::optional<int64_t> Number = Unit.Host.constantOf(E);
    return Number ? HostValue::of(*Number) : HostValue();
  }

  // Whatever else it is may keep its parts.
  for (const Stmt *Part : E->children())
    if (isa<StmtExpr>(E))
      run(Part);
    else if (const HostValue Kept = evaluate(dyn_cast_or_null<Expr>(Part)); Now)
      Now->escape(Kept);
  if (isa<CXXThrowExpr>(E))
    Now.reset();
  if (isa<CXXDeleteExpr>(E))
    return callUnseen({}, {});
  const auto *New = dyn_cast<CXXNewExpr>(E);
  if (New && New->getNumPlacementArgs() == 0 && New->getOperatorNew() &&
      all_of(New->getOperatorNew()->redecls(), [](const FunctionDecl *Each) {
        return Each->isImplicit() || isLibraryCode(*Each);
      }))
    return allocate(Buffer::Pageable, E->getBeginLoc(), "", false);
  return E->isPRValue() && E->getType()->isRecordType()
             ? allocate(Buffer::Pageable, E->getBeginLoc(), "", true)
             : HostValue();
}

HostValue HostRun::evaluateCast(const CastExpr &Cast) {
  const Expr &Operand = *Cast.getSubExpr();
  if (const VarDecl *Variable = variableOf(&Operand);
      Variable && Cast.getCastKind() == CK_LValueToRValue &&
      Variable->getType().isConstQualified())
    if (const std::optional<int64_t> Number = Unit.Host.constantOf(&Cast))
      return HostValue::of(*Number);
  const HostValue Inner = evaluate(&Operand);
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    return read(Inner, Operand);
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_NullToPointer:
  case CK_IntegralToPointer:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return Inner;
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
    return Inner.integer()
               ? HostValue::of(
                     Cast.getType()->isBooleanType()
                         ? *Inner.Number != 0
                         : Layout.intType(Cast.getType()).wrap(*Inner.Number))
               : HostValue();
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return Inner.moved(std::nullopt);
  case CK_PointerToIntegral:
    if (Now)
      Now->escape(Inner);
    return {};
  default:
    return {};
  }
}

HostValue HostRun::combine(BinaryOperatorKind Kind, HostValue Left,
                           HostValue Right, QualType LeftType) {
  if (Left.Target && Left.Target == Right.Target && Left.Number &&
      Right.Number && BinaryOperator::isComparisonOp(Kind))
    return combine(Kind, HostValue::of(*Left.Number),
                   HostValue::of(*Right.Number), Unit.AST.LongTy);
  const std::optional<int64_t> A = Left.integer(), B = Right.integer();
  if (Left.Target && !Right.Target && (Kind == BO_Add || Kind == BO_Sub) &&
      LeftType->isPointerType()) {
    const int64_t Size = Layout.sizeOf(LeftType->getPointeeType());
    return Left.moved(
        B ? std::optional(wrappingMul(*B, Kind == BO_Add ? Size : -Size))
          : std::nullopt);
  }
  if (!A || !B)
    return Kind == BO_Add ? Right.moved(std::nullopt) : HostValue();
  const auto With = [&](Op Operation, int64_t X, int64_t Y) {
    return compute(Operation, Layout.intType(LeftType), X, Y);
  };
  switch (Kind) {
  case BO_Add:
    return HostValue::of(wrappingAdd(*A, *B));
  case BO_Sub:
    return HostValue::of(wrappingSub(*A, *B));
  case BO_LT:
  case BO_GE:
    return HostValue::of(With(Op::Less, *A, *B) == (Kind == BO_LT));
  case BO_GT:
  case BO_LE:
    return HostValue::of(With(Op::Less, *B, *A) == (Kind == BO_GT));
  case BO_EQ:
  case BO_NE:
    return HostValue::of((A == B) == (Kind == BO_EQ));
  default:
    static constexpr std::pair<BinaryOperatorKind, Op> Others[] = {
        {BO_Mul, Op::Mul}, {BO_Div, Op::Div}, {BO_Rem, Op::Rem},
        {BO_Shl, Op::Shl}, {BO_Shr, Op::Shr}, {BO_And, Op::And},
        {BO_Or, Op::Or},   {BO_Xor, Op::Xor}};
    for (const auto &[Opcode, Operation] : Others)
      if (Opcode == Kind)
        return HostValue::of(With(Operation, *A, *B));
    return {};
  }
}

HostValue HostRun::evaluateUnary(const UnaryOperator &Unary) {
  const Expr &Operand = *Unary.getSubExpr();
  const HostValue Inner = evaluate(&Operand);
  if (Unary.isIncrementDecrementOp()) {
    const HostValue Old = read(Inner, Operand);
    write(Inner,
          combine(Unary.isIncrementOp() ? BO_Add : BO_Sub, Old,
                  HostValue::of(1), Operand.getType()),
          Operand);
    return Unary.isPostfix() ? Old : Inner;
  }
  switch (Unary.getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
    return Inner.Target ? Inner : HostValue();
  case UO_LNot:
    return combine(BO_EQ, Inner, HostValue::of(0), Operand.getType());
  case UO_Minus:
    return combine(BO_Sub, HostValue::of(0), Inner, Operand.getType());
  default:
    return {};
  }
}

HostValue HostRun::evaluateBinary(const BinaryOperator &Binary) {
  const Expr &Place = *Binary.getLHS();
  if (Binary.isAssignmentOp()) {
    HostValue Content = evaluate(Binary.getRHS());
    const HostValue Address = evaluate(&Place);
    if (Binary.isCompoundAssignmentOp())
      Content = combine(
          BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode()),
          read(Address, Place), Content, Place.getType());
    write(Address, Content, Place);
    return Address;
  }
  const HostValue Left = evaluate(&Place);
  if (Binary.isLogicalOp()) {
    HostValue Right;
    const auto Second = [&] { Right = evaluate(Binary.getRHS()); };
    const bool IsAnd = Binary.getOpcode() == BO_LAnd;
    IsAnd ? branch(Left, Second, [] {}) : branch(Left, [] {}, Second);
    return !Left.integer()                ? HostValue()
           : (*Left.Number != 0) == IsAnd ? Right
                                          : Left;
  }
  const HostValue Right = evaluate(Binary.getRHS());
  return Binary.isCommaOp()
             ? Right
             : combine(Binary.getOpcode(), Left, Right, Place.getType());
}

/// The classes that hold data, and neither wait nor call back.
static bool isPlainClass(const CXXRecordDecl &Class) {
  static constexpr llvm::StringLiteral Names[] = {
      "vector",        "array",        "allocator", "basic_string",
      "basic_ostream", "ios_base",     "duration",  "time_point",
      "system_clock",  "steady_clock", "complex",   "dim3"};
  return Class.getIdentifier() && isLibraryCode(Class) &&
         llvm::is_contained(Names, Class.getName());
}

/// Nothing if \p Callee may wait for the device, or run code of the user's.
std::optional<HostValue> HostRun::callStandard(const Expr &Call,
                                               const FunctionDecl &Callee,
                                               HostValue This,
                                               Values Arguments) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  const bool FillsRange = llvm::is_contained({"fill", "fill_n", "iota"}, Name);
  // Without a function of the user's, these go through what they are given.
  if (!Method && Callee.isInStdNamespace() && Arguments.size() == 3 &&
      Callee.getParamDecl(0)->getType()->isPointerType() &&
      (FillsRange || Name == "accumulate" || Name == "copy"))
    touchOnHost(Arguments[0], 1, FillsRange, Call);
  const bool IsPlain =
      Method ? isPlainClass(*Method->getParent())
             : Callee.getBuiltinID() ||
                   (Callee.isInStdNamespace() &&
                    Callee.getOverloadedOperator() == OO_LessLess) ||
                   llvm::is_contained({"puts", "putchar", "fflush", "rand",
                                       "atoi", "clock", "gettimeofday", "min",
                                       "max", "__assert_fail"},
                                      Name);
  if (!IsPlain || !isLibraryCode(Callee) || Name.starts_with("__atomic") ||
      Name.starts_with("__sync") || Name.starts_with("pthread"))
    return std::nullopt;
  if (Name == "malloc" || Name == "calloc" || Name == "aligned_alloc")
    return allocate(Buffer::Pageable, Call.getBeginLoc(), "", false);

  if (const auto *Vector = Method ? dyn_cast<ClassTemplateSpecializationDecl>(
                                        Method->getParent())
                                  : nullptr;
      Vector && Vector->getName() == "vector") {
    const CXXRecordDecl *Allocator = Vector->getTemplateArgs()
                                         .asArray()
                                         .back()
                                         .getAsType()
                                         ->getAsCXXRecordDecl();
    if (!Allocator || !isPlainClass(*Allocator))
      return std::nullopt;
    if (Name == "data" || Name == "front" ||
        Callee.getOverloadedOperator() == OO_Subscript) {
      const HostValue Storage = allocate(
          Buffer::Pageable,
          This.Target ? This.Target->Origin : SourceLocation(),
          This.Target && This.Number == 0 ? This.Target->Name : "", false);
      return Storage.moved(std::nullopt);
    }
  }
  if (Method && Method->getParent()->getName() == "array" &&
      (Name == "data" || Callee.getOverloadedOperator() == OO_Subscript))
    return Name == "data" ? This
                          : combine(BO_Add, This, Arguments[0],
                                    Unit.AST.getPointerType(Call.getType()));
  if (Method && Method->getParent()->getName() == "array" && Name != "size")
    return std::nullopt;
  const bool Copies = Name == "memcpy" || Name == "memmove";
  if (Arguments.size() == 3 && (Copies || Name == "memset" || Name == "memcmp"))
    for (const unsigned Index : {0, 1})
      if (Arguments[2].integer() != 0)
        touchOnHost(Arguments[Index], Arguments[2].integer().value_or(1),
                    Index == 0 && Name != "memcmp", Call);
  for (const auto [Index, Each] : enumerate(Arguments)) {
    const QualType Type = Index < Callee.getNumParams()
                              ? Callee.getParamDecl(Index)->getType()
                              : QualType();
    if (!Now || !Each.Target)
      continue;
    if (Method)
      Now->escape(Each);
    if (Copies || Type.isNull() || Type->getPointeeType().isNull() ||
        !Type->getPointeeType().isConstQualified())
      Now->forget(Each.Target);
  }
  return HostValue();
}

HostValue HostRun::construct(const CXXConstructExpr &Construction) {
  SmallVector<HostValue> Arguments;
  for (const Expr *Each : Construction.arguments())
    Arguments.push_back(evaluate(Each));
  const CXXConstructorDecl &Constructor = *Construction.getConstructor();
  const HostValue Object =
      allocate(Buffer::Pageable, Construction.getBeginLoc(), "", true);
  const FunctionDecl *Definition = nullptr;
  if (Constructor.isTrivial() && !Arguments.empty()) {
    touchOnHost(Arguments[0], 1, false, Construction);
    if (Now)
      Now->escape(Arguments[0]);
  } else if (Constructor.isTrivial() ||
             callStandard(Construction, Constructor, Object, Arguments)) {
    return Object;
  } else if (!isLibraryCode(Constructor) && Constructor.getBody(Definition)) {
    enter(*Definition, Object, Arguments);
  } else {
    callUnseen(Object, Arguments);
  }
  return Object;
}

HostValue HostRun::evaluateCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  ArrayRef<const Expr *> Written(Call.getArgs(), Call.getNumArgs());
  HostValue This;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    This = evaluate(Member->getImplicitObjectArgument());
  else if (Method && isa<CXXOperatorCallExpr>(Call))
    This = evaluate(Written.consume_front());
  SmallVector<HostValue> Arguments;
  for (const Expr *Each : Written)
    Arguments.push_back(evaluate(Each));
  if (!Now)
    return {};
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call)) {
    launch(*Launch, Arguments);
    return {};
  }
  if (!Callee)
    return callUnseen(This, Arguments);
  if (Callee->isNoReturn()) {
    Now.reset();
    return {};
  }
  if (Method && Method->isTrivial() && Arguments.size() == 1) {
    touchOnHost(Arguments[0], 1, false, Call);
    touchOnHost(This, 1, true, Call);
    Now->escape(Arguments[0]);
    Now->store(This.moved(std::nullopt), {});
    return This;
  }
  if (isLibraryCode(*Callee) && !Method && Callee->getIdentifier() &&
      isCudaName(Callee->getName())) {
    callRuntime(Call, Callee->getName(), Arguments);
    return {};
  }
  if (const auto Result = callStandard(Call, *Callee, This, Arguments))
    return *Result;
  const FunctionDecl *Definition = nullptr;
  if (isLibraryCode(*Callee) || !Callee->getBody(Definition) ||
      Definition->isInvalidDecl() ||
      (Method && (Method->isVirtual() || Method->getParent()->isLambda())))
    return callUnseen(This, Arguments);
  return enter(*Definition, This, Arguments);
}

} // namespace warptidy
