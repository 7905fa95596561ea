// The objects of a Memory, and which of them a pointer reaches.

#include "analysis/execution/Memory.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace warptidy {

static constexpr size_t MaxTableEntries = 4096;
static constexpr size_t MaxTargets = 16;

MemoryObject &Memory::create(Space Where, const ValueDecl *Decl) {
  MemoryObject &Object = M.Trace.Objects.emplace_back();
  Object.Where = Where;
  Object.Decl = Decl;
  Object.Base = Values.symbol({origin::Address,
                               Values.freshTag(),
                               {},
                               Interval::atLeast(1 << 30),
                               &Object});
  if (Where != Space::Local) {
    Held[&Object].Version = Values.freshTag();
    if (Where == Space::Shared)
      Held[&Object].From = origin::Exchanged;
  }
  return Object;
}

Value Memory::localAddress(unsigned Slot) {
  while (LocalAddresses.size() <= Slot) {
    MemoryObject &Object = create(Space::Local, nullptr);
    Object.Slot = LocalAddresses.size();
    LocalAddresses.push_back(Object.Base);
  }
  return LocalAddresses[Slot];
}

Value Memory::privateStorage(const FunctionDecl &Owner) {
  MemoryObject *&Object = Variables[Owner.getCanonicalDecl()];
  if (!Object)
    Object = &create(Space::Shared, &Owner);
  return Object->Base;
}

Value Memory::pointerParameter(const ValueDecl &Parameter) {
  return create(Space::Global, &Parameter).Base;
}

Value Memory::inOtherBlock(Value Address) {
  const SmallVector<Target, 1> Targets = resolve(Address);
  MemoryObject *Own = Targets.size() == 1 ? Targets[0].Object : nullptr;
  if (!Own || Own->Where != Space::Shared || Own->RemoteOf)
    return M.unknown(QualType());
  MemoryObject *&Twin = Remotes[Own];
  if (!Twin) {
    Twin = &create(Space::Shared, Own->Decl);
    Twin->RemoteOf = Own;
  }
  return Values.add(Values.subtract(Targets[0].Address, Own->Base), Twin->Base);
}

bool Memory::isRemote(Value Address) {
  return llvm::any_of(resolve(Address), [](const Target &Each) {
    return Each.Object && Each.Object->RemoteOf;
  });
}

void Memory::tabulate(Contents &Into, const APValue &Initial, QualType Type,
                      int64_t Offset) {
  if (Initial.isInt() && Initial.getInt().isRepresentableByInt64()) {
    Into.Table[Offset] = Initial.getInt().getExtValue();
  } else if (Initial.isArray() && Initial.getArraySize() <= MaxTableEntries) {
    const QualType Element = M.AST.getAsArrayType(Type)->getElementType();
    for (unsigned Index = 0;
         Index < Initial.getArraySize() && Into.Table.size() < MaxTableEntries;
         ++Index)
      tabulate(Into,
               Index < Initial.getArrayInitializedElts()
                   ? Initial.getArrayInitializedElt(Index)
                   : Initial.getArrayFiller(),
               Element, Offset + Index * M.Layout.sizeOf(Element));
  } else if (Initial.isStruct()) {
    for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
      if (!Field->isBitField())
        tabulate(Into, Initial.getStructField(Field->getFieldIndex()),
                 Field->getType(), Offset + M.Layout.offsetOf(*Field));
  }
}

Value Memory::addressOf(const VarDecl &Variable) {
  MemoryObject *&Object = Variables[Variable.getCanonicalDecl()];
  if (Object)
    return Object->Base;
  const QualType Type = Variable.getType();
  const bool Shared = Variable.hasAttr<CUDASharedAttr>();
  // All `extern __shared__` arrays are one.
  if (Shared && Variable.hasExternalStorage()) {
    if (!DynamicShared)
      DynamicShared = &create(Space::Shared, &Variable);
    DynamicShared->IsDynamic = true;
    return (Object = DynamicShared)->Base;
  }

  const bool Const = Type.isConstant(M.AST);
  Object =
      &create(Shared                                          ? Space::Shared
              : Const || Variable.hasAttr<CUDAConstantAttr>() ? Space::ReadOnly
                                                              : Space::Global,
              &Variable);
  if (!Types::hasLayout(Type))
    return Object->Base;
  Object->Size = M.Layout.sizeOf(Type);
  const VarDecl *Definition = nullptr;
  const Expr *Init = Variable.getAnyInitializer(Definition);
  if (Shared || !Init || Init->isValueDependent() ||
      isa<CXXConstructExpr>(Init))
    return Object->Base;
  // A witness may not choose the entries of a table.
  if (Object->Where == Space::ReadOnly || Type->isArrayType())
    Held[Object].From = origin::Opaque;
  // The host could overwrite a `__constant__` table, but seldom one that it has
  // taken the trouble to fill; a scalar's initialiser is often just a default.
  const bool Fixed = Const || (Object->Where == Space::ReadOnly &&
                               Type->isArrayType() && isa<InitListExpr>(Init) &&
                               cast<InitListExpr>(Init)->getNumInits() > 1);
  if (const APValue *Initial = Fixed ? Definition->evaluateValue() : nullptr)
    tabulate(Held[Object], *Initial, Type, 0);
  return Object->Base;
}

/// Pointers that come from one place share an object, within which their
/// symbols tell them apart.
Value Memory::asPointer(Value Loaded, uint64_t Group) {
  MemoryObject *&Object = Pointees[Group];
  if (!Object)
    Object = &create(Space::Global, nullptr);
  // A function has forgotten the operand by which blocks differ.
  const Origins Hidden =
      Loaded->ByBlock && !Loaded->Inputs.empty() ? origin::BlockIndex : 0;
  return Values.symbol(
      {static_cast<Origins>(Loaded->From | Hidden | origin::Address),
       Loaded->Tag, Loaded->Operands, Interval::atLeast(0), Object});
}

SmallVector<Memory::Target, 1> Memory::resolve(Value Address) {
  SmallVector<Target, 1> Found, Pending{{nullptr, Address, Values.constant(1)}};
  while (!Pending.empty()) {
    Target Next = Pending.pop_back_val();
    Value Choice = nullptr;
    for (const Term &Summand : termsOf(Next.Address)) {
      if (Summand.Factor != 1 || !(Summand.Part->From & origin::Address))
        continue;
      if (Summand.Part->Pointee)
        Next.Object = Summand.Part->Pointee;
      else if (Summand.Part->Kind == Op::Select)
        Choice = Summand.Part;
    }
    if (Next.Object || !Choice || Found.size() + Pending.size() >= MaxTargets) {
      Found.push_back(Next);
      continue;
    }
    const Value Rest = Values.subtract(Next.Address, Choice);
    const Value Test = Choice->Operands[0];
    for (const bool Taken : {false, true}) {
      const Value Condition =
          Values.both(Next.Condition, Taken ? Test : Values.negate(Test));
      if (M.Trace.Paths.assume(M.Now.Path, Condition, nullptr))
        Pending.push_back({nullptr,
                           Values.add(Rest, Choice->Operands[Taken ? 1 : 2]),
                           Condition});
    }
  }
  if (Found.size() == 1)
    Found.front().Condition = Values.constant(1);
  return Found;
}

} // namespace warptidy
