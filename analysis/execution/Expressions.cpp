// Expressions other than operators and calls.

#include "analysis/execution/Executor.h"
#include "analysis/execution/Floats.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

Value Executor::allocate(const void *Owner) {
  Value &Address = Top->Places[Owner];
  if (!Address)
    Address = Mem.localAddress(Slots++);
  M.Now.Locals.reset(Address->Pointee->Slot);
  Address->Pointee->Decl = nullptr;
  return Address;
}

Value Executor::evaluate(const Expr *E, Value Into) {
  if (!M.Now.Path || !withinBudget(E))
    return Values.constant(0);
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (E->getType().isNull() || E->isValueDependent() || E->isTypeDependent())
    return notUnderstood(E, Into);
  if (const Value Result = MayMeetOpaque ? evaluateOpaque(E, Into) : nullptr)
    return Result;
  return evaluateNode(E, Into);
}

/// Whatever \p E names may have changed, and it may have held a barrier.
Value Executor::notUnderstood(const Expr *E, Value Into) {
  M.noteUnmodelled(E, E->containsErrors() || E->isInstantiationDependent()
                          ? Twine("an expression has errors")
                          : Twine("unsupported expression: ") +
                                E->getStmtClassName());
  M.assumeBarrier(E);
  for (SmallVector<const Stmt *> Pending{E}; !Pending.empty();) {
    const Stmt *Next = Pending.pop_back_val();
    copy_if(Next->children(), std::back_inserter(Pending),
            [](const Stmt *Child) { return Child; });
    const auto *Name = dyn_cast<DeclRefExpr>(Next);
    if (!Name || Name->getType().isConstQualified() ||
        Name->getType()->isPointerType())
      continue;
    if (const Value Place = Top->Places.lookup(Name->getDecl()))
      Mem.clobber(Place, M.unknown(QualType()));
  }
  if (Into)
    Mem.clobber(Into, M.unknown(QualType()));
  return Into ? Into : M.unknown(E->getType());
}

Value Executor::evaluateConstant(const Expr *E) {
  Expr::EvalResult Result;
  if (!E->EvaluateAsRValue(Result, M.AST))
    return nullptr;
  if (Result.Val.isInt())
    return Values.constant(Result.Val.getInt().extOrTrunc(64).getSExtValue());
  if (!Result.Val.isFloat())
    return nullptr;
  llvm::APFloat Number = Result.Val.getFloat();
  bool Lossy = false;
  Number.convert(llvm::APFloat::IEEEdouble(),
                 llvm::APFloat::rmNearestTiesToEven, &Lossy);
  return floats::constant(Values, Number.convertToDouble());
}

/// The expression that \p E only wraps.
static const Expr *wrappedBy(const Expr *E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return Paren->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Argument->getReplacement();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(E))
    return Property->getResultExpr();
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->getNumInits() == 1 && List->isTransparent() ? List->getInit(0)
                                                             : nullptr;
  return nullptr;
}

Value Executor::evaluateNode(const Expr *E, Value Into) {
  if (const auto *Literal = dyn_cast<IntegerLiteral>(E))
    return Values.constant(
        static_cast<int64_t>(Literal->getValue().getLimitedValue()));
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(*Cast, Into);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return evaluateName(*Name->getDecl(), E);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(*Binary, Into);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(*Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return evaluateMember(*Member);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(*Call, Into);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return evaluateChoice(*Choice, Into);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    const Value Base = evaluate(Element->getBase());
    return Values.add(Base, Values.scale(evaluate(Element->getIdx()),
                                         M.Layout.sizeOf(E->getType())));
  }
  if (const Expr *Inner = wrappedBy(E))
    return evaluate(Inner, Into);
  if (isa<CXXThisExpr>(E))
    return thisPointer(E);
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E)) {
    if (const Value Bound = Top->Places.lookup(E))
      return Bound;
    if (Opaque->getSourceExpr())
      return evaluate(Opaque->getSourceExpr(), Into);
  }
  if (isa<MaterializeTemporaryExpr, CompoundLiteralExpr>(E)) {
    const Value Address = Into ? Into : allocate(E);
    initialize(Address, E->getType(), cast<Expr>(*E->child_begin()));
    return E->isGLValue() || Types::isAggregate(E->getType())
               ? Address
               : Mem.load(Address, E->getType(), E);
  }
  if (isa<InitListExpr, CXXParenListInitExpr, CXXConstructExpr, LambdaExpr,
          ImplicitValueInitExpr, CXXScalarValueInitExpr, ArrayInitLoopExpr>(
          E)) {
    const Value Address = Into ? Into : allocate(E);
    initialize(Address, E->getType(), E);
    return Types::isAggregate(E->getType())
               ? Address
               : Mem.load(Address, E->getType(), E);
  }
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    const CompoundStmt *Body = Block->getSubStmt();
    const auto *Last = dyn_cast_or_null<Expr>(Body->body_back());
    runSequence({Body->body_begin(), Body->body_end() - (Last ? 1 : 0)},
                scope());
    return Last ? evaluate(Last, Into) : Values.constant(0);
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
    const bool InPlace = New->getNumPlacementArgs() == 1;
    const Value Address =
        InPlace ? evaluate(New->getPlacementArg(0)) : M.unknown(E->getType());
    if (InPlace && New->hasInitializer() && !New->isArray())
      initialize(Address, New->getAllocatedType(), New->getInitializer());
    return Address;
  }
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, CXXDeleteExpr,
          CXXPseudoDestructorExpr>(E))
    return Values.constant(0);
  if (isa<StringLiteral, PredefinedExpr, CXXStdInitializerListExpr>(E))
    return Values.function(origin::Opaque, Values.freshTag(), {});
  if (const Value Constant = evaluateConstant(E))
    return Constant;
  return notUnderstood(E, Into);
}

Value Executor::fieldAddress(Value Object, const FieldDecl &Field,
                             const Expr *Where) {
  // The trace has neighbouring bit-fields far apart, though they share a word.
  if (Field.isBitField() &&
      llvm::none_of(termsOf(Object), [](const Term &Each) {
        return Each.Part->Pointee && Each.Part->Pointee->Where == Space::Local;
      }))
    M.Trace.Open.insert(Undecided::UntracedAccess);
  const Value Address = offset(Object, M.Layout.offsetOf(Field));
  return Field.getType()->isReferenceType()
             ? Mem.load(Address, Field.getType(), Where)
             : Address;
}

/// The field of the running lambda that holds \p Variable, or else `this`.
static const FieldDecl *captureOf(const FunctionDecl *Function,
                                  const ValueDecl *Variable) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Method || !Method->getParent()->isLambda())
    return nullptr;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *This = nullptr;
  Method->getParent()->getCaptureFields(Fields, This);
  return Variable ? Fields.lookup(Variable) : This;
}

Value Executor::thisPointer(const Expr *Where) {
  if (!Top->This)
    return M.unknown(Where->getType());
  const FieldDecl *Capture = captureOf(Top->Function, nullptr);
  if (!Capture)
    return Top->This;
  const Value Address = fieldAddress(Top->This, *Capture, Where);
  return Capture->getType()->isPointerType()
             ? Mem.load(Address, Capture->getType(), Where)
             : Address;
}

Value Executor::evaluateName(const ValueDecl &Name, const Expr *E) {
  if (const Value Place = Top->Places.lookup(&Name))
    return Place;
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Name))
    return Values.constant(
        Enumerator->getInitVal().extOrTrunc(64).getSExtValue());
  if (const auto *Function = dyn_cast<FunctionDecl>(&Name)) {
    const Value Address =
        Values.symbol({origin::Opaque,
                       mix(Function->getCanonicalDecl()->getID(), 0),
                       {},
                       Interval::atLeast(1)});
    Functions[Address] = Function;
    return Address;
  }
  if (const FieldDecl *Capture = captureOf(Top->Function, &Name))
    if (Top->This)
      return fieldAddress(Top->This, *Capture, E);
  if (const auto *Binding = dyn_cast<BindingDecl>(&Name))
    if (Binding->getBinding())
      return evaluate(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(&Name);
  if (!Variable)
    return M.unknown(E->getType());
  if (Variable->hasLocalStorage() && !Variable->hasAttr<CUDASharedAttr>() &&
      !Variable->getType().isConstant(M.AST))
    return allocate(Variable);
  return Mem.addressOf(*Variable);
}

Value Executor::evaluateMember(const MemberExpr &Member) {
  const Value Object = evaluate(Member.getBase());
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field)
    return evaluateName(*Member.getMemberDecl(), &Member);
  const Value Address = fieldAddress(Object, *Field, &Member);
  return Member.isGLValue() || Types::isAggregate(Member.getType())
             ? Address
             : Mem.load(Address, Member.getType(), &Member);
}

Value Executor::evaluateCast(const CastExpr &Cast, Value Into) {
  const Expr *Operand = Cast.getSubExpr();
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
  case CK_LValueToRValueBitCast: {
    const auto *Name = dyn_cast<DeclRefExpr>(Operand->IgnoreParens());
    const auto *Member = dyn_cast<MemberExpr>(Operand->IgnoreParens());
    if ((Name && Name->isNonOdrUse()) || (Member && Member->isNonOdrUse()))
      if (const Value Constant = evaluateConstant(&Cast))
        return Constant;
    const Value Address = evaluate(Operand);
    return Types::isAggregate(Cast.getType()) ? Address
                                              : loadFrom(Operand, Address);
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    const bool Down = Cast.getCastKind() == CK_BaseToDerived;
    QualType Derived = Down ? Cast.getType() : Operand->getType();
    if (Derived->isPointerType())
      Derived = Derived->getPointeeType();
    int64_t Bytes = 0;
    for (const CXXBaseSpecifier *Base : Cast.path()) {
      Bytes += M.Layout.offsetOfBase(Derived, Base->getType());
      Derived = Base->getType();
    }
    return offset(evaluate(Operand), Down ? -Bytes : Bytes);
  }
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
    return convert(evaluate(Operand), Operand->getType(), Cast.getType());
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return evaluate(Operand, Into);
  default:
    return evaluate(Operand);
  }
}

Value Executor::evaluateChoice(const AbstractConditionalOperator &Choice,
                               Value Into) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(&Choice)) {
    const Value Common = evaluate(Short->getCommon());
    Top->Places[Short->getOpaqueValue()] = Common;
  }
  if (!Into && Choice.isPRValue() && Types::isAggregate(Choice.getType()))
    Into = allocate(&Choice);
  const Value Test = condition(Choice.getCond());
  Value Then = nullptr, Else = nullptr;
  const auto Arm = [&](const Expr *E) {
    if (!Into)
      return evaluate(E);
    initialize(Into, Choice.getType(), E);
    return Into;
  };
  branch(
      Test, Choice.getCond(), [&] { Then = Arm(Choice.getTrueExpr()); },
      [&] { Else = Arm(Choice.getFalseExpr()); });
  if (Then && Else)
    return Values.select(Test, Then, Else);
  return Then ? Then : Else ? Else : Values.constant(0);
}

} // namespace warptidy
