#include "analysis/models/DeviceModel.h"
#include "analysis/execution/Floats.h"
#include "analysis/models/Protocols.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace warptidy {

static constexpr int64_t MaxGridExtent = (int64_t(1) << 31) - 1;

Value DeviceModel::blockExtent(unsigned Axis) {
  return Values.constant(M.Trace.Start.Block.along(Axis));
}

Value DeviceModel::evaluate(const Formula &Steps, ArrayRef<Value> Arguments) {
  SmallVector<Value> Stack;
  for (const auto &[Kind, Number] : Steps) {
    if (Kind == FormulaStep::Parameter && size_t(Number) >= Arguments.size())
      return nullptr;
    if (Kind < FormulaStep::Add) {
      Stack.push_back(Kind == FormulaStep::Constant    ? Values.constant(Number)
                      : Kind == FormulaStep::Parameter ? Arguments[Number]
                      : Kind == FormulaStep::BlockIndex
                          ? readRegister(Register::BlockIndex, Number)
                          : blockExtent(Number));
      continue;
    }
    const Value Right = Stack.pop_back_val(), Left = Stack.pop_back_val();
    Stack.push_back(Kind == FormulaStep::Add ? Values.add(Left, Right)
                    : Kind == FormulaStep::Subtract
                        ? Values.subtract(Left, Right)
                        : Values.apply(Op(Number), Int64, Left, Right));
  }
  assert(Stack.size() == 1 && "not a formula");
  return Stack.back();
}

Value DeviceModel::readRegister(Register Which, unsigned Axis) {
  const Dim3 &Block = M.Trace.Start.Block;
  const std::optional<int64_t> Grid = M.Trace.Start.Grid[Axis];
  const auto LanesBelow = [&](unsigned Beyond) {
    M.Trace.ReadsThreadIndex[0] = true;
    return Values.tabulate([&](unsigned Thread) {
      return (int64_t(1) << (laneOf(Thread) + Beyond)) - 1;
    });
  };
  const Value AllLanes = Values.constant(FullWarp);
  const auto Named = [&](StringRef Name, Origins From, Interval Bounds) {
    const Value Symbol = Values.symbol({From, mix(From, Axis), {}, Bounds});
    if (!M.Trace.Names.contains(Symbol))
      M.Trace.Names[Symbol] = (Name + "." + Twine("xyz"[Axis])).str();
    return Symbol;
  };
  switch (Which) {
  case Register::ThreadIndex: {
    // A library that numbers threads reads all axes, whatever the block has.
    const auto *Fetch = dyn_cast_or_null<CallExpr>(M.LibraryCall);
    const FunctionDecl *Getter = Fetch ? Fetch->getDirectCallee() : nullptr;
    M.Trace.ReadsThreadIndex[Axis] |=
        Axis == 0 || !M.LibraryCall ||
        (Getter && Getter->getIdentifier() &&
         Getter->getName().starts_with("__fetch_builtin"));
    const unsigned Stride = std::array{1U, Block.X, Block.X * Block.Y}[Axis];
    return Values.apply(Op::Rem, UInt32,
                        Values.apply(Op::Div, UInt32, Values.threadNumber(),
                                     Values.constant(Stride)),
                        blockExtent(Axis));
  }
  case Register::BlockExtent:
    return blockExtent(Axis);
  case Register::BlockIndex:
    if (Grid == 1)
      return Values.constant(0);
    if (const std::optional<MadeUpInput> &Input = M.Trace.Start.Input)
      return Values.constant(Input->BlockIndex[Axis]);
    return M.Trace.BlockIndex[Axis] =
               Named("blockIdx", origin::BlockIndex,
                     {0, Grid.value_or(MaxGridExtent) - 1});
  case Register::GridExtent: {
    if (Grid)
      return Values.constant(*Grid);
    const Value Extent = M.Trace.GridExtent[Axis] =
        Named("gridDim", origin::GridSize, {1, MaxGridExtent});
    const Value Fact = Values.apply(
        Op::Less, Int64, readRegister(Register::BlockIndex, Axis), Extent);
    if (!llvm::is_contained(M.Trace.Facts, Fact))
      M.Trace.Facts.push_back(Fact);
    return Extent;
  }
  case Register::Lane:
  case Register::Warp:
    M.Trace.ReadsThreadIndex[0] = true;
    return Which == Register::Lane ? M.lane() : M.warp();
  case Register::WarpWidth:
    return Values.constant(WarpSize);
  case Register::LanesBelow:
    return LanesBelow(0);
  case Register::LanesUpTo:
    return LanesBelow(1);
  case Register::LanesFrom:
    return Values.subtract(AllLanes, LanesBelow(0));
  case Register::LanesAbove:
    return Values.subtract(AllLanes, LanesBelow(1));
  case Register::OwnLane:
    return Values.subtract(LanesBelow(1), LanesBelow(0));
  default:
    return nullptr;
  }
}

Value DeviceModel::readRegister(StringRef Name) {
  Name = Name.ltrim('%');
  if (Name.starts_with("cluster") || Name.starts_with("ncluster"))
    return clusterRegister(Values, Name);
  const auto Special = findRegister(Name);
  return Special ? readRegister(Special->Which, Special->Axis) : nullptr;
}

Value DeviceModel::call(const CallDescription &Call) {
  if (!Call.Callee)
    return nullptr;
  if (const Intrinsic *Row = findIntrinsic(Call.Callee))
    if (const Value Result = callIntrinsic(*Row, Call))
      return Result;
  if (!isLibraryCode(*Call.Callee))
    return nullptr;
  StringRef Name = Call.Callee->getIdentifier() ? Call.Callee->getName() : "";
  if (Name.consume_front("__nvvm_read_ptx_sreg_"))
    if (const Value Known = readRegister(Name))
      return Known;
  if (const Value Result = callLibrary(Call))
    return Result;
  return callMath(Call);
}

/// A library function from numbers to a number needs no following, unless it
/// takes integers alone: those may be sizes, which are worth knowing.
Value DeviceModel::callMath(const CallDescription &Call) {
  const QualType Result = Call.Callee->getReturnType();
  if (Call.This || !Call.Callee->getIdentifier() ||
      !Result->isArithmeticType() || Call.Arguments.empty())
    return nullptr;
  unsigned Floats = 0;
  for (const ParmVarDecl *Parameter : Call.Callee->parameters()) {
    if (!Parameter->getType()->isArithmeticType())
      return nullptr;
    Floats += Parameter->getType()->isRealFloatingType();
  }
  const StringRef Name = Call.Callee->getName();
  if (Floats == Call.Arguments.size() && Result->isRealFloatingType())
    return floats::call(Values, Name, Call.Arguments);
  if (!Floats && !Result->isRealFloatingType() && Call.Callee->hasBody())
    return nullptr;
  return Values.function(origin::Computed, llvm::xxh3_64bits(Name),
                         Call.Arguments, M.Layout.range(Result));
}

Value DeviceModel::forgetOutputs(const CallDescription &Call, Origins From,
                                 bool PerThread) {
  SmallVector<Value> Inputs;
  SmallVector<Value> Outputs;
  if (PerThread)
    Inputs.push_back(Values.threadNumber());
  const auto Note = [&](Value Address, QualType Pointee) {
    Inputs.push_back(Mem.summary(Address));
    if (!Pointee.isConstQualified())
      Outputs.push_back(Address);
  };
  if (Call.This) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
    Note(Call.This, Method ? Method->getFunctionObjectParameterType()
                           : QualType(M.AST.IntTy));
  }
  for (const auto [Written, Passed] : zip(Call.Written, Call.Arguments)) {
    const QualType Type = Written->getType();
    if (Written->isGLValue())
      Note(Passed, Type);
    else if (Type->isPointerType())
      Note(Passed, Type->getPointeeType());
    else
      Inputs.push_back(Types::isAggregate(Type) ? Mem.summary(Passed) : Passed);
  }
  if (Call.Result)
    Outputs.push_back(Call.Result);
  for (const Value Address : Outputs)
    Mem.clobber(Address, Values.function(From, Values.freshTag(), Inputs));
  return Call.Result ? Call.Result
                     : Values.function(From, Values.freshTag(), Inputs,
                                       M.Layout.range(Call.Where->getType()));
}

Value DeviceModel::callUnseen(const CallDescription &Call, const Twine &Why) {
  M.Trace.Open.insert(Undecided::UntracedAccess);
  if (Call.Callee && isLibraryCode(*Call.Callee))
    return forgetOutputs(Call, origin::Opaque, true);
  // The threads that go into a call come out of it.
  M.noteLeftOut(Call.Where, Why);
  M.assumeBarrier(Call.Where);
  return forgetOutputs(Call, origin::Opaque, true);
}

Value DeviceModel::callOnMemory(const Intrinsic &Row,
                                const CallDescription &Call) {
  if (Call.Written.empty() || !Call.Written[0]->getType()->isPointerType())
    return nullptr;
  const ArrayRef<Value> Arguments = Call.Arguments;
  const Value Address = Arguments[0];
  const QualType Type = Call.Written[0]->getType()->getPointeeType();
  switch (Row.Kind) {
  case Intrinsic::Load:
    if (!Call.Result)
      return Mem.load(Address, Type, Call.Where);
    Mem.copy(Call.Result, Address, Type, Call.Where);
    return Call.Result;
  case Intrinsic::Store:
    if (Types::isAggregate(Type))
      Mem.copy(Address, Arguments.back(), Type, Call.Where);
    else
      Mem.store(Address, Type, Arguments.back(), Call.Where);
    return Address;
  case Intrinsic::Copy:
  case Intrinsic::Fill: {
    const bool Copies = Row.Kind == Intrinsic::Copy;
    const Value Bytes = Arguments.back();
    if (Arguments.size() != 3)
      return nullptr;
    if (Bytes->isConstant() && Interval{1, 1 << 16}.contains(Bytes->Offset)) {
      if (Copies)
        Mem.touch(Arguments[1], Bytes->Offset, MemoryAccess::Read, Call.Where);
      Mem.touch(Address, Bytes->Offset, MemoryAccess::Write, Call.Where);
    }
    if (!Bytes->isConstant())
      M.Trace.Open.insert(Undecided::UntracedAccess);
    Mem.clobber(Address, Values.function(origin::Opaque, 0,
                                         Copies ? Mem.summary(Arguments[1])
                                                : Arguments[1]));
    return Address;
  }
  default:
    const size_t Before = M.Trace.Accesses.size();
    const Value Old =
        Mem.atomic(Address, Type, static_cast<Op>(Row.Detail), Arguments.back(),
                   Row.Kind == Intrinsic::RetriedAtomic, Call.Where);
    for (MemoryAccess &Made : llvm::drop_begin(M.Trace.Accesses, Before))
      Made.BlockScoped = Call.Callee->getName().ends_with("_block");
    if (!Call.Result)
      return Old;
    Mem.clobber(Call.Result, Old);
    return Call.Result;
  }
}

Value DeviceModel::callOnIntegers(const Intrinsic &Row,
                                  const CallDescription &Call) {
  if (!Call.Callee->getReturnType()->isIntegerType() ||
      Call.Written.size() != (Row.Kind == Intrinsic::Arithmetic ? 2 : 1) ||
      !all_of(Call.Written, [](const Expr *Each) {
        return Each->isPRValue() && Each->getType()->isIntegerType();
      }))
    return nullptr;
  const IntType Type = M.Layout.intType(Call.Callee->getReturnType());
  const Value First = Call.Arguments[0];
  if (Row.Kind == Intrinsic::Arithmetic)
    return Values.apply(static_cast<Op>(Row.Detail), Type, First,
                        Call.Arguments[1]);
  if (Row.Kind == Intrinsic::Absolute)
    return Values.apply(Op::Max, Type, First, Values.scale(First, -1));

  const uint8_t Bits = M.Layout.intType(Call.Written[0]->getType()).Bits;
  // The bounds hold, but which numbers within them occur is not known.
  if (!First->isConcrete())
    return Values.function(origin::Opaque, Row.Kind, First, {0, Bits});
  return Values.tabulate([&](unsigned Thread) -> int64_t {
    const uint64_t Word = IntType{Bits, false}.wrap(First->at(Thread));
    if (Row.Kind == Intrinsic::CountBits)
      return llvm::popcount(Word);
    if (Row.Kind == Intrinsic::CountLeadingZeros)
      return Bits - llvm::bit_width(Word);
    return Word ? llvm::countr_zero(Word) + 1 : 0;
  });
}

Value DeviceModel::callIntrinsic(const Intrinsic &Row,
                                 const CallDescription &Call) {
  const Value Nothing = Values.constant(0);
  switch (Row.Kind) {
  case Intrinsic::Barrier:
  case Intrinsic::PartialBarrier:
    if (Row.Kind == Intrinsic::PartialBarrier && Row.Detail)
      M.clusterBarrier(Call.Where);
    else if (Row.Kind == Intrinsic::PartialBarrier &&
             Call.Arguments.size() == 2)
      Protocols(M, Mem, Call.Where)
          .named(true, Call.Arguments[0], Call.Arguments[1]);
    else
      M.blockBarrier(Call.Where, Row.Kind == Intrinsic::Barrier, Row.Detail);
    return Values.symbol(
        {origin::Vote, Values.freshTag(), {}, {0, Values.threads()}});
  case Intrinsic::MeetWarp:
  case Intrinsic::Shuffle:
  case Intrinsic::Vote:
  case Intrinsic::ActiveMask:
    return callOnWarp(Row, Call);
  case Intrinsic::Atomic:
  case Intrinsic::RetriedAtomic:
  case Intrinsic::Load:
  case Intrinsic::Store:
  case Intrinsic::Copy:
  case Intrinsic::Fill:
    return callOnMemory(Row, Call);
  case Intrinsic::Arithmetic:
  case Intrinsic::Absolute:
  case Intrinsic::CountBits:
  case Intrinsic::CountLeadingZeros:
  case Intrinsic::FindFirstBit:
    return callOnIntegers(Row, Call);
  case Intrinsic::Identity:
    return Call.Arguments.empty() || Call.Result ? nullptr : Call.Arguments[0];
  case Intrinsic::Failure:
  case Intrinsic::Assume: {
    Event Failure = M.event(Call.Where);
    if (Row.Kind == Intrinsic::Assume && !Call.Arguments.empty())
      Failure.Path = M.Trace.Paths.assume(
          Failure.Path, Values.isZero(Call.Arguments[0]), Call.Where);
    if (M.recording() && Failure.Path)
      M.Trace.Failures.push_back(Failure);
    return Nothing;
  }
  case Intrinsic::Unpredictable:
    return M.unknown(Call.Where->getType());
  case Intrinsic::Fence:
    M.fence(Call.Where, Row.Detail ? Fence::ForBlock : Fence::ForDevice);
    return Nothing;
  case Intrinsic::Nothing:
    return Nothing;
  }
  llvm_unreachable("unknown intrinsic");
}

} // namespace warptidy
