#include "analysis/execution/Memory.h"

using namespace clang;

namespace warptidy {

static constexpr size_t MaxKnownWrites = 16;

static bool isPointer(QualType Type) {
  return Type->isPointerType() || Type->isReferenceType();
}

void Memory::recordLocal(const Target &To, MemoryAccess::KindTy Kind,
                         unsigned Size, const Stmt *Where) {
  const auto *Array = cast<VarDecl>(To.Object->Decl);
  const Value Offset = Values.subtract(To.Address, To.Object->Base);
  if ((Offset->From & ~origin::BlockIndex) || !To.Condition->is(1) ||
      Interval{0, M.Layout.sizeOf(Array->getType()) - Size}.contains(
          Offset->Bounds))
    return;
  M.Trace.LocalAccesses.push_back(
      {{M.event(Where), Kind, false, false, Size, To.Object, To.Address},
       Array});
}

void Memory::record(const Target &To, MemoryAccess::KindTy Kind, unsigned Size,
                    Value Stored, bool Volatile, const Stmt *Where) {
  if (!To.Object && M.recording())
    M.Trace.Open.insert(Undecided::UntracedAccess);
  if (To.Object && To.Object->Where == Space::Local && To.Object->Decl &&
      Where && M.recording())
    recordLocal(To, Kind, Size, Where);
  if (!To.Object || !M.recording() || To.Object->Where == Space::Local ||
      To.Object->Where == Space::ReadOnly)
    return;
  MemoryAccess New{M.event(Where), Kind,      Volatile,   M.HasAcquired,
                   Size,           To.Object, To.Address, Stored};
  New.Path = M.Trace.Paths.assume(New.Path, To.Condition, Where);
  if (!New.Path)
    return;
  if (MemoryObject *Own = To.Object->RemoteOf) {
    New.Remote = true;
    New.Object = Own;
    New.Address =
        Values.add(Values.subtract(To.Address, To.Object->Base), Own->Base);
    M.Trace.Open.insert(Undecided::UntracedAccess);
    if (Kind != MemoryAccess::Read)
      forgetContents(*Own);
  }
  if (Kind == MemoryAccess::Read)
    Reads[To.Address].push_back(M.Trace.Accesses.size());
  M.Trace.Accesses.push_back(New);
}

void Memory::touch(Value Address, unsigned Size, MemoryAccess::KindTy Kind,
                   const Stmt *Where) {
  for (const Target &To : resolve(Address))
    record(To, Kind, Size, M.unknown(QualType()), false, Where);
}

MutableArrayRef<MemoryAccess> Memory::transfer(Value Address, unsigned Size,
                                               MemoryAccess::KindTy Kind,
                                               const Stmt *Where) {
  if (!M.Now.Path)
    return {};
  const size_t Before = M.Trace.Accesses.size();
  touch(Address, Size, Kind, Where);
  for (const Target &To : resolve(Address)) {
    if (Kind == MemoryAccess::Read || !To.Object)
      continue;
    if (To.Object->Where == Space::Local)
      clobber(To.Address, M.unknown(QualType()));
    else
      writeObject(To, Size, nullptr);
  }
  return MutableArrayRef(M.Trace.Accesses).drop_front(Before);
}

Value Memory::readLocal(const Target &From, QualType Type) {
  const Cells &Variable = M.Now.Locals.get(From.Object->Slot);
  const unsigned Size = M.Layout.sizeOf(Type);
  const Value Offset = Values.subtract(From.Address, From.Object->Base);
  const std::optional<int64_t> Fixed = Offset->constantIn(M.Now.Path->Threads);
  if (const Value Content = Fixed ? Variable.find(*Fixed, Size) : nullptr)
    return Content;

  SmallVector<Value> Parts =
      Variable.ingredients(Fixed ? Interval{*Fixed, *Fixed + Size - 1}
                                 : Offset->Bounds + Interval{0, Size - 1});
  if (Parts.empty())
    return M.unknown(Type);
  // The fields of a parameter or of loaded data are as free as the whole.
  const bool FromRest = Parts.front() == Variable.Rest;
  if (FromRest && Fixed && Parts.size() == 1 && Variable.Rest->Uniform &&
      Variable.Rest->From == origin::Parameter)
    if (const Value Number = setting(Type, mix(Variable.Rest->Tag, *Fixed)))
      return Number;
  const bool IsData =
      all_of(Parts, [](Value Part) { return Part->VariesBy & origin::Input; });
  Parts.push_back(Fixed ? Values.constant(*Fixed) : Offset);
  const Value Content = Values.function(FromRest ? 0
                                        : IsData ? origin::Computed
                                                 : origin::Opaque,
                                        Size, Parts, M.Layout.range(Type));
  return FromRest && isPointer(Type) ? asPointer(Content, Content->Tag)
                                     : Content;
}

Value Memory::readTable(const Target &From, const Contents &Object) {
  const Value Offset = Values.subtract(From.Address, From.Object->Base);
  if (Object.Table.empty() || !Offset->isConcrete() || !Offset->Bounds.finite())
    return nullptr;
  for (const unsigned Thread : M.Now.Path->Threads)
    if (!Object.Table.contains(Offset->at(Thread)))
      return nullptr;
  return Values.tabulate([&](unsigned Thread) {
    const bool Active = M.Now.Path->Threads.contains(Thread);
    return Object.Table.lookup(
        Offset->at(Active ? Thread : M.Now.Path->Threads.front()));
  });
}

Value Memory::readObject(const Target &From, QualType Type) {
  const Contents &Object = Held[From.Object];
  const unsigned Size = M.Layout.sizeOf(Type);
  if (const Value Entry = readTable(From, Object))
    return Entry;
  if (Concrete && !(Object.From & origin::Opaque))
    if (const Value Known = Concrete->read(*From.Object, From.Address, Type))
      return Known;
  for (const KnownWrite &Write : Object.Writes) {
    if (Write.Address != From.Address || Write.Size != Size)
      continue;
    const bool Own = M.Now.Path->descendsFrom(Write.Path);
    const bool Published =
        Write.Address->Uniform && Write.Content->Uniform && Write.Path->Exact;
    const bool Private = Write.Address->PerThread &&
                         !(Write.Address->VariesBy & ~origin::Address);
    if (!Type.isVolatileQualified() &&
        (Published || (Own && (Private || Write.Content->Uniform))))
      return Write.Content;
  }
  const Value Content = Values.symbol({Object.From, mix(Object.Version, Size),
                                       From.Address, M.Layout.range(Type)});
  return isPointer(Type) ? asPointer(Content, From.Object->Base->Id) : Content;
}

Value Memory::read(Value Address, QualType Type) {
  Value Result = nullptr;
  for (const Target &From : resolve(Address)) {
    const Value Content =
        !From.Object ? Values.function(origin::Opaque, Values.freshTag(),
                                       From.Address, M.Layout.range(Type))
        : From.Object->Where == Space::Local ? readLocal(From, Type)
                                             : readObject(From, Type);
    Result = Result ? Values.select(From.Condition, Content, Result) : Content;
  }
  return Result ? Result : M.unknown(Type);
}

Value Memory::load(Value Address, QualType Type, const Stmt *Where) {
  if (!M.Now.Path)
    return Values.constant(0);
  if (Address->Pointee && Address->Pointee->Where == Space::Local)
    return readLocal({Address->Pointee, Address, nullptr}, Type);
  const size_t Before = M.Trace.Accesses.size();
  for (const Target &From : resolve(Address)) {
    record(From, MemoryAccess::Read, M.Layout.sizeOf(Type), nullptr,
           Type.isVolatileQualified(), Where);
    // Another block may change it between two threads' reads.
    if (Type.isVolatileQualified() && From.Object &&
        From.Object->Where == Space::Global)
      M.Trace.Open.insert(Undecided::UntracedAccess);
  }
  const Value Content = read(Address, Type);
  if (M.Trace.Accesses.size() == Before + 1)
    M.Trace.Accesses.back().Loaded = Content;
  return Content;
}

void Memory::writeLocal(const Target &To, unsigned Size, Value Content) {
  Cells &Variable = M.Now.Locals.edit(To.Object->Slot);
  const Value Offset = Values.subtract(To.Address, To.Object->Base);
  if (const std::optional<int64_t> Fixed =
          Offset->constantIn(M.Now.Path->Threads)) {
    if (const Value Old = Variable.find(*Fixed, Size))
      Content = Values.select(To.Condition, Content, Old);
    Variable.set({*Fixed, Size, Content});
    return;
  }
  // An element that depends on the run: any later one in the variable may go.
  const int64_t First = Offset->PerThread ? 0 : Offset->Offset;
  SmallVector<Value> Parts = Variable.ingredients(Interval::atLeast(First));
  Parts.append({Content, Offset});
  const bool IsData = Content->VariesBy & origin::Input;
  Variable.Rest =
      Values.function(IsData ? origin::Computed : origin::Opaque, 0, Parts);
  llvm::erase_if(Variable.Known, [&](const Cell &Each) {
    return Each.Offset >= First || Offset->Bounds.Low < First;
  });
}

void Memory::writeObject(const Target &To, unsigned Size, Value Content) {
  Contents &Object = Held[To.Object];
  Object.Version = Values.freshTag();
  if (Concrete)
    Concrete->write(*To.Object, To.Address, Size,
                    To.Condition->is(1) ? Content : nullptr);
  // What the block wrote to global memory is no longer the host's to choose.
  Object.From |= To.Address->Uniform ? origin::Exchanged : 0;
  llvm::erase_if(Object.Writes, [&](const KnownWrite &Old) {
    if (!Old.Address->Uniform || !To.Address->Uniform)
      return true;
    const Value Gap = Values.subtract(To.Address, Old.Address);
    return !Gap->isConstant() ||
           Interval{1 - int64_t(Size), Old.Size - 1}.contains(Gap->Offset);
  });
  if (Content && To.Condition->is(1) && Object.Writes.size() < MaxKnownWrites)
    Object.Writes.push_back({To.Address, Content, Size, M.Now.Path});
}

void Memory::write(Value Address, unsigned Size, Value Content) {
  for (const Target &To : resolve(Address))
    if (To.Object && To.Object->Where == Space::Local)
      writeLocal(To, Size, Content);
    else if (To.Object)
      writeObject(To, Size, Content);
}

void Memory::store(Value Address, QualType Type, Value Content,
                   const Stmt *Where) {
  if (!M.Now.Path)
    return;
  const unsigned Size = M.Layout.sizeOf(Type);
  if (Address->Pointee && Address->Pointee->Where == Space::Local) {
    M.Now.Locals.edit(Address->Pointee->Slot).set({0, Size, Content});
    return;
  }
  for (const Target &To : resolve(Address))
    record(To, MemoryAccess::Write, Size, Content, Type.isVolatileQualified(),
           Where);
  write(Address, Size, Content);
}

void Memory::storeIncremented(Value Address, QualType Type, Value Content,
                              const Stmt *Where) {
  const size_t Before = M.Trace.Accesses.size();
  store(Address, Type, Content, Where);
  for (MemoryAccess &Write : llvm::drop_begin(M.Trace.Accesses, Before))
    Write.Increments = true;
}

void Memory::copy(Value To, Value From, QualType Type, const Stmt *Where,
                  const Stmt *ReadAt) {
  const auto Scalars = M.Layout.scalars(Type);
  if (!M.Now.Path || To == From || (Scalars && Scalars->empty()))
    return;
  const unsigned Size = M.Layout.sizeOf(Type);
  for (const Target &Source : resolve(From))
    record(Source, MemoryAccess::Read, Size, nullptr, false,
           ReadAt ? ReadAt : Where);

  SmallVector<Value> Fields;
  if (Scalars)
    for (const Types::Scalar &Field : *Scalars)
      Fields.push_back(
          read(Values.add(From, Values.constant(Field.Offset)), Field.Type));
  else
    Fields.push_back(summary(From));
  const Value Whole = Values.function(0, Size, Fields);
  for (const Target &Destination : resolve(To))
    record(Destination, MemoryAccess::Write, Size, Whole, false, Where);

  // A union holds whichever member was written, which its type does not tell.
  const SmallVector<Target, 1> Sources = resolve(From), Targets = resolve(To);
  const auto IsLocal = [](ArrayRef<Target> All) {
    return All.size() == 1 && All[0].Object &&
           All[0].Object->Where == Space::Local && !All[0].Address->PerThread &&
           All[0].Address->Terms.size() <= 1;
  };
  SmallVector<Cell> Exact;
  if (IsLocal(Sources) && IsLocal(Targets))
    for (const Cell &Each : M.Now.Locals.get(Sources[0].Object->Slot).Known)
      if (const int64_t Offset = Each.Offset - Sources[0].Address->Offset;
          Offset >= 0 && Offset % Types::BitFieldStride < Size)
        Exact.push_back({Offset, Each.Size, Each.Content});

  if (Scalars)
    for (const auto [Field, Content] : zip(*Scalars, Fields))
      write(Values.add(To, Values.constant(Field.Offset)),
            M.Layout.sizeOf(Field.Type), Content);
  else
    clobber(To, Values.function(origin::Opaque, 0, Whole));
  for (const Cell &Each : Exact)
    writeLocal({Targets[0].Object,
                Values.add(Targets[0].Address, Values.constant(Each.Offset)),
                Targets[0].Condition},
               Each.Size, Each.Content);
}

void Memory::zero(Value Address, QualType Type, const Stmt *Where) {
  const Value Zero = Values.constant(0);
  const auto Scalars = M.Layout.scalars(Type);
  if (!Scalars)
    return clobber(Address, Values.function(origin::Opaque, 0, Zero));
  for (const Types::Scalar &Field : *Scalars)
    store(Values.add(Address, Values.constant(Field.Offset)), Field.Type, Zero,
          Where);
}

/// Whether \p Read was made by the condition of an `if` that is still running.
static bool isInOpenCondition(const KernelTrace &Trace,
                              const MemoryAccess &Read) {
  const auto Next =
      llvm::partition_point(Trace.Statements, [&](const Statement &Each) {
        return Each.Position < Read.Position;
      });
  return Next != Trace.Statements.begin() && !Next[-1].End &&
         isa<IfStmt>(Next[-1].At.Where);
}

Value Memory::atomic(Value Address, QualType Type, Op Operation, Value Operand,
                     bool Retried, const Stmt *Where) {
  if (!M.Now.Path)
    return Values.constant(0);
  const unsigned Size = M.Layout.sizeOf(Type);
  const size_t Before = M.Trace.Accesses.size();
  for (const Target &To : resolve(Address)) {
    for (const size_t Index : std::exchange(Reads[To.Address], {})) {
      MemoryAccess &Earlier = M.Trace.Accesses[Index];
      Earlier.GuardsAtomic = Retried || isInOpenCondition(M.Trace, Earlier);
    }
    record(To, MemoryAccess::Atomic, Size, Operand, false, Where);
    if (!To.Object || To.Object->Where == Space::Local)
      continue;
    const Value Updated = Concrete
                              ? Concrete->afterAtomic(*To.Object, To.Address,
                                                      Type, Operation, Operand)
                              : nullptr;
    writeObject(To, Size, nullptr);
    if (Updated && To.Condition->is(1))
      Concrete->write(*To.Object, To.Address, Size, Updated);
  }
  const Value Old = M.unknown(Type, origin::Atomic);
  for (MemoryAccess &Made : llvm::drop_begin(M.Trace.Accesses, Before)) {
    Made.Loaded = Old;
    Made.MayInitialise = Retried && Operation == Op::Symbol;
  }
  return Old;
}

void Memory::forgetContents(MemoryObject &Object, bool ByLoop) {
  Object.IsClobbered |= !ByLoop;
  Object.SkippedAt = M.Clock + 1;
  Object.PartlyTraced = true;
  if (Concrete)
    Concrete->forget(Object);
  Held[&Object].Version = Values.freshTag();
  Held[&Object].Writes.clear();
}

void Memory::forgetKnownWrites() {
  for (Contents &Each : llvm::make_second_range(Held))
    Each.Writes.clear();
}

void Memory::clobber(Value Address, Value Source) {
  if (!M.Now.Path)
    return;
  for (const Target &To : resolve(Address)) {
    if (!To.Object || To.Object->Where != Space::Local)
      M.Trace.Open.insert(Undecided::UntracedAccess);
    if (!To.Object || To.Object->Where == Space::ReadOnly)
      continue;
    if (To.Object->Where != Space::Local) {
      forgetContents(*To.Object);
      continue;
    }
    Cells &Variable = M.Now.Locals.edit(To.Object->Slot);
    const Value Offset = Values.subtract(To.Address, To.Object->Base);
    llvm::erase_if(Variable.Known, [&](const Cell &Each) {
      return Each.Offset >= Offset->Bounds.Low;
    });
    Variable.Rest = Source;
  }
}

Value Memory::summary(Value Address) {
  SmallVector<Value> Parts{Address};
  Origins From = 0;
  for (const Target &At : resolve(Address))
    if (At.Object && At.Object->Where == Space::Local)
      append_range(Parts, M.Now.Locals.get(At.Object->Slot).ingredients({}));
    else
      From |= At.Object ? Held[At.Object].From : Origins(origin::Opaque);
  return Values.function(From, Values.freshTag(), Parts);
}

} // namespace warptidy
