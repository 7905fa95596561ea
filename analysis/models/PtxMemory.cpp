#include "analysis/models/PtxMemory.h"
#include "analysis/models/Matrices.h"
#include "analysis/models/Protocols.h"

using namespace clang;

namespace warptidy {
namespace {

/// The least that a copy through a tensor map moves.
constexpr int64_t LeastBoxBytes = 16;

class MemoryInstruction {
public:
  MemoryInstruction(Machine &M, Memory &Mem, const PtxStatement &Text,
                    const Stmt *Where, PtxFrame &Frame)
      : M(M), Mem(Mem), Values(M.Values), Text(Text), Where(Where),
        Frame(Frame), Do(M, Mem, Where) {
    for (const auto [Index, Operand] : llvm::enumerate(Text.Operands))
      if (Operand.Kind == PtxOperand::Address)
        Places.push_back(Index);
  }

  bool run() {
    if (Text.is("wgmma") || Text.is("tcgen05") || Text.is("wmma"))
      leaveOutMatrixUnit();
    else if (Text.is("cp"))
      copy();
    else if (Text.is("mapa"))
      Frame.write(mapToRank(M, Mem, operand(1), operand(2)));
    else if (Places.empty())
      return false;
    else if (Text.is("mbarrier"))
      onBarrier();
    else if (Text.is("ldmatrix") || Text.is("stmatrix"))
      moveRows(M, Mem, place(0),
               Text.has("x4")   ? 32
               : Text.has("x2") ? 16
                                : 8,
               Text.is("ldmatrix") ? MemoryAccess::Read : MemoryAccess::Write,
               Where);
    else if (Text.has("async") || hasPrefix("mbarrier"))
      leaveOutRemoteSignal();
    else if (Text.is("ld") || Text.is("st") || Text.is("atom") ||
             Text.is("red"))
      access();
    else
      M.Trace.Open.insert(Undecided::UntracedAccess);
    return true;
  }

private:
  Value operand(size_t Index) const { return Frame.read(Text, Index); }
  Value place(size_t Index) const {
    return operand(Index < Places.size() ? Places[Index] : SIZE_MAX);
  }
  /// The operand that comes \p Distance after the first address, if any does.
  Value afterPlace(size_t Distance) const {
    const size_t Index = Places[0] + Distance;
    return Index < Text.Operands.size() ? operand(Index) : nullptr;
  }
  bool hasPrefix(StringRef Prefix) const {
    return any_of(Text.Opcode,
                  [&](StringRef Part) { return Part.starts_with(Prefix); });
  }

  void leaveOutMatrixUnit() {
    // Only this one signals an mbarrier.
    if (Text.has("commit"))
      Do.leaveOut("tcgen05");
    else if (!Text.is("wmma") || !Places.empty())
      M.noteLeftOut(Where, Text.Opcode[0] + " is not modelled");
  }

  void leaveOutRemoteSignal() {
    M.Trace.SharesBarriers = true;
    Do.leaveOut(Text.Opcode[0] + ".async");
  }

  QualType elementType() const {
    const StringRef Last = Text.Opcode.back();
    const unsigned Bits = bitsOf(Last);
    if (Last == "f32" || Last == "f64")
      return Bits == 32 ? M.AST.FloatTy : M.AST.DoubleTy;
    return Bits ? M.AST.getIntTypeForBitwidth(Bits, Last[0] == 's')
                : QualType();
  }

  void access() {
    const bool Loads = Text.is("ld"), Stores = Text.is("st");
    const bool IsShared = hasPrefix("shared");
    const bool IsStrong = !(Loads || Stores) || Text.has("relaxed") ||
                          Text.has("acquire") || Text.has("release") ||
                          (Text.has("volatile") && !IsShared);
    // Such an access is a step of some protocol, and any store may be a flag's.
    M.HasAcquired |=
        !Stores && IsStrong &&
        (Text.has("acquire") || Text.has("acq_rel") || Text.has("volatile"));
    M.HasReadRelaxed |= !Stores && Text.has("relaxed");
    if (!Loads && (IsStrong || !IsShared))
      M.Trace.LastRelease = M.tick();

    QualType Type = elementType();
    const size_t Data = Loads ? 0 : 1;
    if (!IsShared || Type.isNull() || Text.Operands.size() < 2) {
      M.Trace.Open.insert(Undecided::UntracedAccess);
      if (!Loads)
        Mem.clobber(place(0), M.unknown(QualType()));
      return;
    }
    const int64_t Size = M.Layout.sizeOf(Type);
    if (IsStrong) {
      return Frame.write(
          Mem.atomic(place(0), Type, Op::Symbol, M.unknown(Type), true, Where));
    }
    if (Text.has("volatile"))
      Type.addVolatile();
    for (const auto [Index, Element] :
         enumerate(Text.Operands[Data].elements())) {
      const Value Address = Values.add(place(0), Values.constant(Index * Size));
      if (Loads)
        Frame.write(Element, Mem.load(Address, Type, Where));
      else
        Mem.store(Address, Type, Frame.read(Element), Where);
    }
  }

  void copy() {
    const Completion Groups =
        Text.has("bulk") ? Completion::BulkGroup : Completion::Group;
    if (Text.has("commit_group") || Text.has("wait_all"))
      Do.commit(Groups);
    if (Text.has("wait_group") || Text.has("wait_all"))
      Do.waitForGroups(Text.has("wait_all") ? Values.constant(0) : operand(0),
                       Groups);
    if (Text.has("arrive"))
      Do.arriveAfterCopies(place(0), Values.constant(Text.has("noinc")));
    if (Places.size() < 2)
      return;
    if (Text.has("bulk"))
      return copyInBulk();
    // With a further operand, it may fill in zeros in place of reading.
    const bool ReadsAll = Text.Operands.size() == 3 || operand(3) == operand(2);
    Do.copy(place(0), ReadsAll ? place(1) : nullptr, operand(2), Groups);
  }

  void copyInBulk() {
    const bool Signals = Places.size() > 2, IsTensor = Text.has("tensor");
    if (hasPrefix("multicast")) {
      M.Trace.SharesBarriers = true;
      return Do.leaveOut("a multicast copy");
    }
    if (IsTensor)
      M.noteLeftOut(Where, "a tensor map is not modelled");
    const Value Bytes = IsTensor ? Values.constant(LeastBoxBytes) : operand(2);
    const bool WritesKnown = !Text.has("reduce") && (Signals || !IsTensor);
    Do.copy(WritesKnown ? place(0) : nullptr,
            Signals && IsTensor ? nullptr : place(1), Bytes,
            Signals ? Completion::Barrier : Completion::BulkGroup);
    if (Signals)
      Do.deliver(place(2), IsTensor ? nullptr : Bytes);
    if (Signals && IsTensor)
      Mem.clobber(place(0), M.unknown(QualType()));
  }

  void onBarrier() {
    const Value Barrier = place(0), Given = afterPlace(1);
    const Value One = Values.constant(1);
    if (Text.has("init") && Given) {
      Do.init(Barrier, Given);
    } else if (Text.has("expect_tx") && Given && !Text.has("arrive_drop")) {
      Do.arrive(Barrier, Values.constant(Text.has("arrive")), Given);
    } else if (Text.has("arrive")) {
      Do.arrive(Barrier, Given ? Given : One);
    } else if (Text.has("complete_tx") && Given) {
      Do.deliver(Barrier, Given);
    } else if (Text.has("try_wait") || Text.has("test_wait")) {
      // It stands for the last try, which succeeds.
      Do.wait(Barrier, Text.has("parity") ? Given : nullptr,
              Text.has("test_wait"));
      Frame.write(One);
    } else if (!Text.has("inval")) {
      Do.leaveOut(Text.Head);
    }
  }

  Machine &M;
  Memory &Mem;
  Algebra &Values;
  const PtxStatement &Text;
  const Stmt *Where;
  PtxFrame &Frame;
  Protocols Do;
  /// The indices of its operands in brackets.
  SmallVector<size_t, 3> Places;
};

} // namespace

bool runPtxOnMemory(Machine &M, Memory &Mem, const PtxStatement &Instruction,
                    const Stmt *Where, PtxFrame &Frame) {
  return MemoryInstruction(M, Mem, Instruction, Where, Frame).run();
}

} // namespace warptidy
