// How objects get their first contents: lists, constructors and closures.

#include "analysis/execution/Executor.h"

using namespace clang;

namespace warptidy {

/// Elements beyond these are left unknown.
static constexpr size_t MaxListElements = 256;

void Executor::initialize(Value Address, QualType Type, const Expr *Init) {
  if (!M.Now.Path || !Init)
    return;
  const auto *List = dyn_cast<InitListExpr>(Init);
  if (Init->isValueDependent()) {
    notUnderstood(Init, Address);
    return;
  }
  if (Type->isReferenceType())
    return Mem.store(Address, Type, evaluate(Init), Init);
  if (List && !(List->getNumInits() == 1 && List->isTransparent())) {
    initializeList(Address, Type, {List->getInits(), List->getNumInits()},
                   List->getInitializedFieldInUnion(), Init);
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(Init)) {
    const SmallVector<const Expr *> Inits(Parens->getInitExprs());
    initializeList(Address, Type, Inits, Parens->getInitializedFieldInUnion(),
                   Init);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Init)) {
    for (const auto [Field, Capture] :
         zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      initialize(offset(Address, M.Layout.offsetOf(*Field)), Field->getType(),
                 Capture);
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(Init)) {
    construct(Address, *Construction);
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Init)) {
    Mem.zero(Address, Type, Init);
  } else if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(Init)) {
    Mem.copy(Address, evaluate(Copy->getCommonExpr()), Type, Init);
  } else if (Types::isAggregate(Type)) {
    Mem.copy(Address, evaluate(Init, Init->isPRValue() ? Address : nullptr),
             Type, Init);
  } else {
    Mem.store(Address, Type, evaluate(Init), Init);
  }
}

void Executor::initializeList(Value Address, QualType Type,
                              ArrayRef<const Expr *> Inits,
                              const FieldDecl *UnionField, const Expr *Where) {
  if (const ConstantArrayType *Array = M.AST.getAsConstantArrayType(Type)) {
    if (Inits.size() > MaxListElements)
      return Mem.clobber(Address, Values.function(origin::Opaque, 0, {}));
    if (Inits.size() < Array->getZExtSize())
      Mem.zero(Address, Type, Where);
    const QualType Element = Array->getElementType();
    for (const auto [Index, Init] : enumerate(Inits))
      initialize(offset(Address, Index * M.Layout.sizeOf(Element)), Element,
                 Init);
    return;
  }
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (Inits.empty())
    return Mem.zero(Address, Type, Where);
  if (!Record || !Types::hasLayout(Type) || UnionField)
    return initialize(Address, UnionField ? UnionField->getType() : Type,
                      Inits.front());
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (!Inits.empty())
      initialize(offset(Address, M.Layout.offsetOfBase(Type, Base.getType())),
                 Base.getType(), Inits.consume_front());
  for (const FieldDecl *Field : Record->fields())
    if (!Inits.empty() && !Field->isUnnamedBitField())
      initialize(offset(Address, M.Layout.offsetOf(*Field)), Field->getType(),
                 Inits.consume_front());
}

void Executor::construct(Value Address, const CXXConstructExpr &Construction) {
  const CXXConstructorDecl *Constructor = Construction.getConstructor();
  const QualType Type = Construction.getType();
  if (Construction.requiresZeroInitialization())
    Mem.zero(Address, Type, &Construction);
  if (Constructor->isTrivial() && Constructor->isDefaultConstructor())
    return;
  if (Type->isArrayType())
    return Mem.clobber(Address, Values.function(origin::Opaque, 0, {}));
  if (Constructor->isTrivial())
    return Mem.copy(Address, evaluate(Construction.getArg(0)), Type,
                    Construction.getArg(0));
  if (MayMeetOpaque && isOpaque(Constructor))
    return constructOpaque(Address, Construction);
  const ArrayRef<const Expr *> Written(Construction.getArgs(),
                                       Construction.getNumArgs());
  const SmallVector<Value> Arguments = evaluateArguments(Written);
  call({Constructor, &Construction, Address, Written, Arguments, nullptr});
}

void Executor::initializeMembers(const CXXConstructorDecl &Constructor) {
  const QualType Class = M.AST.getCanonicalTagType(Constructor.getParent());
  for (const CXXCtorInitializer *Init : Constructor.inits()) {
    int64_t Bytes = 0;
    QualType Type = Class;
    if (Init->isBaseInitializer()) {
      Type = QualType(Init->getBaseClass(), 0);
      Bytes = M.Layout.offsetOfBase(Class, Type);
    } else if (Init->isMemberInitializer()) {
      Type = Init->getMember()->getType();
      Bytes = M.Layout.offsetOf(*Init->getMember());
    } else if (Init->isIndirectMemberInitializer()) {
      Type = Init->getAnyMember()->getType();
      for (const NamedDecl *Link : Init->getIndirectMember()->chain())
        if (const auto *Field = dyn_cast<FieldDecl>(Link))
          Bytes += M.Layout.offsetOf(*Field);
    }
    const Value Address = offset(Top->This, Bytes);
    const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init->getInit());
    if (!Inherited) {
      initialize(Address, Type, Init->getInit());
      continue;
    }
    SmallVector<Value> Arguments;
    for (const ParmVarDecl *Parameter : Constructor.parameters()) {
      const Value Place = evaluateName(*Parameter, Inherited);
      const QualType Passed = Parameter->getType();
      Arguments.push_back(Passed->isReferenceType() ||
                                  Types::isAggregate(Passed)
                              ? Place
                              : Mem.load(Place, Passed, Inherited));
    }
    call({Inherited->getConstructor(),
          Inherited,
          Address,
          {},
          Arguments,
          nullptr});
  }
}

} // namespace warptidy
