// Finds accesses outside a shared array, a thread's own array, or the dynamic
// shared memory that the launch gives.

#include "analysis/execution/Types.h"
#include "analysis/queries/Scenario.h"

using namespace llvm;

namespace warptidy {
namespace {

class OverrunFinder {
public:
  explicit OverrunFinder(const KernelTrace &Trace) : Trace(Trace) {}

  std::vector<Overrun> run() && {
    for (const MemoryAccess &Access : Trace.Accesses) {
      const MemoryObject &Object = *Access.Object;
      if (Object.Where != Space::Shared)
        continue;
      if (Object.Size)
        check(Access, Object.Decl, Trace.Values.constant(*Object.Size));
      else if (Object.IsDynamic && Trace.DynamicBytes)
        check(Access, Object.Decl, Trace.DynamicBytes);
    }
    const Types Layout(Trace.Root.getASTContext());
    for (const LocalAccess &Access : Trace.LocalAccesses)
      check(Access, Access.Array,
            Trace.Values.constant(Layout.sizeOf(Access.Array->getType())));
    return std::move(Found);
  }

private:
  void check(const MemoryAccess &Access, const clang::ValueDecl *Array,
             Value Extent) {
    const Value Offset = offsetOf(Trace, Access);
    if (Interval{0, Extent->Bounds.Low - Access.Size}.contains(
            Offset->Bounds) ||
        isInBitField(Access) ||
        any_of(Found,
               [&](const Overrun &Each) { return Each.Array == Array; }) ||
        !Seen.insert({Offset, Access.Path, Array}).second)
      return;
    if (!Extent->isConstant())
      return checkForSizes(Access, Array, Extent);
    if (!Edges)
      Edges = Scenario::ofEdges(Trace);
    for (Scenario &Block : *Edges)
      if (std::optional<Overrun> Fault = judge(Block, Access, Array, Extent))
        return Found.push_back(std::move(*Fault));
  }

  /// The trace has those far from their word.
  static bool isInBitField(const MemoryAccess &Access) {
    const auto *Place = dyn_cast<clang::Expr>(Access.At.Where);
    return Access.Address->Offset >= Types::BitFieldStride ||
           (Place && Place->refersToBitField());
  }

  /// An extent that follows from an argument must be too small for several
  /// values of it. If the access pays the argument no heed, the host may keep
  /// it large.
  void checkForSizes(const MemoryAccess &Access, const clang::ValueDecl *Array,
                     Value Extent) {
    if (Sized.empty())
      for (const int64_t Size :
           {Trace.threads(), Trace.threads() / 2 + 1, 64 * Trace.threads()})
        Sized.push_back(Scenario::sized(Trace, Extent, Size));
    const bool HeedsArgument =
        (Access.Address->From & origin::Parameter) ||
        any_of(Access.Path->steps(), [&](const PathCondition *Step) {
          return (Step->Condition->From & origin::Parameter) && Sized[0] &&
                 Sized[0]->knows(Step->Condition) &&
                 !(Step->Condition->From & origin::BlockIndex);
        });
    std::optional<Overrun> Fault;
    for (std::optional<Scenario> &Each :
         reverse(MutableArrayRef(Sized).drop_back(HeedsArgument))) {
      Fault = Each ? judge(*Each, Access, Array, Extent) : std::nullopt;
      if (!Fault)
        return;
    }
    Found.push_back(std::move(*Fault));
  }

  std::optional<Overrun> judge(Scenario &Block, const MemoryAccess &Access,
                               const clang::ValueDecl *Array, Value Extent) {
    const Value Offset = offsetOf(Trace, Access);
    if (!Block.knows(Offset) || !Block.knows(Extent))
      return std::nullopt;
    const int64_t Bytes = Block.numbers(Extent)[0];
    const SmallVector<int64_t, 0> Offsets = Block.numbers(Offset);
    for (const unsigned Thread : Block.surely(*Access.Path))
      if (!Interval{0, Bytes - Access.Size}.contains(Offsets[Thread]))
        return Overrun{&Access, Array, Block.witness(Thread, Thread),
                       Offsets[Thread], Bytes};
    return std::nullopt;
  }

  const KernelTrace &Trace;
  std::optional<std::vector<Scenario>> Edges;
  std::vector<std::optional<Scenario>> Sized;
  DenseSet<std::tuple<Value, const PathCondition *, const clang::ValueDecl *>>
      Seen;
  std::vector<Overrun> Found;
};

} // namespace

std::vector<Overrun> findOverruns(const KernelTrace &Trace) {
  return OverrunFinder(Trace).run();
}

} // namespace warptidy
