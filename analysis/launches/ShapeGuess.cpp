#include "analysis/launches/ShapeGuess.h"
#include "cuda/SharedMemory.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace warptidy {

static constexpr size_t MaxCandidates = 10;

unsigned launchBound(const FunctionDecl &Kernel) {
  const auto *Bounds = Kernel.getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return 0;
  const auto Threads =
      Bounds->getMaxThreads()->getIntegerConstantExpr(Kernel.getASTContext());
  return Threads ? Threads->getLimitedValue(MaxBlockThreads) : 0;
}

/// The extents of each shared array, innermost first.
static SmallVector<SmallVector<unsigned, 3>>
sharedExtents(const KernelTrace &Trace) {
  SmallVector<SmallVector<unsigned, 3>> All;
  for (const MemoryObject &Object : Trace.Objects) {
    if (Object.Where != Space::Shared)
      continue;
    SmallVector<unsigned, 3> Extents;
    for (QualType Type = Object.Decl->getType();
         const auto *Array =
             Trace.Root.getASTContext().getAsConstantArrayType(Type);
         Type = Array->getElementType())
      Extents.insert(Extents.begin(),
                     std::min<uint64_t>(Array->getZExtSize(), 1 << 20));
    if (!Extents.empty())
      All.push_back(Extents);
  }
  return All;
}

std::vector<Dim3> candidateShapes(const KernelTrace &Sample, Dim3 Known) {
  const std::array<bool, 3> &Reads = Sample.ReadsThreadIndex;
  const unsigned Bound = launchBound(Sample.Root);
  const bool Flat = !Reads[1] && !Reads[2];
  std::vector<Dim3> Shapes;
  const auto Offer = [&](unsigned X, unsigned Y = 1, unsigned Z = 1) {
    // An axis that the kernel never reads would only repeat its threads.
    const Dim3 Shape{Known.X    ? Known.X
                     : Reads[0] ? X
                                : 1,
                     Known.Y    ? Known.Y
                     : Reads[1] ? Y
                                : 1,
                     Known.Z    ? Known.Z
                     : Reads[2] ? Z
                                : 1};
    const double Threads = 1.0 * Shape.X * Shape.Y * Shape.Z;
    if (Threads >= 1 && Threads <= (Bound ? Bound : MaxBlockThreads) &&
        Shapes.size() < MaxCandidates && !llvm::is_contained(Shapes, Shape))
      Shapes.push_back(Shape);
  };

  if (Bound && Flat)
    Offer(Bound);
  else if (Bound)
    Offer(WarpSize, Bound / (Known.X ? Known.X : WarpSize));
  for (const auto &Extents : sharedExtents(Sample)) {
    if (Flat && Extents.size() == 1 && Extents[0] >= 2 * WarpSize &&
        Extents[0] % WarpSize == 0)
      Offer(Extents[0]);
    // Rows are often padded by one against bank conflicts.
    if (!Flat && Extents.size() >= 2 && Shapes.size() < 3)
      Offer(Extents[0] & ~1U, Extents[1] & ~1U,
            Extents.size() > 2 ? Extents[2] : 1);
  }
  if (Flat) {
    for (const unsigned Threads : {256, 128, 64, 32, 512, 1024, 16})
      Offer(Threads);
  } else if (!Reads[2]) {
    for (const auto &[X, Y] : {std::pair(16, 16),
                               {32, 8},
                               {32, 4},
                               {8, 8},
                               {32, 32},
                               {16, 4},
                               {32, 2},
                               {4, 4}})
      Offer(X, Y);
  } else {
    for (const Dim3 &Shape : {Dim3{8, 8, 4},
                              {32, 4, 2},
                              {8, 4, 2},
                              {4, 4, 4},
                              {16, 16, 1},
                              {32, 2, 2}})
      Offer(Shape.X, Shape.Y, Shape.Z);
  }
  if (Shapes.empty())
    Shapes.push_back(
        {std::max(Known.X, 1U), std::max(Known.Y, 1U), std::max(Known.Z, 1U)});
  if (Shapes.back().volume() > MaxBlockThreads)
    Shapes.back() = {};
  return Shapes;
}

/// Whether the threads of \p Place are all there in some run.
static bool isCertain(const PathCondition &Place) {
  return llvm::all_of(Place.steps(), [](const PathCondition *Step) {
    return Step->Condition->isConcrete() || Step->Condition->Uniform ||
           (Step->Condition->From & origin::BlockIndex);
  });
}

static constexpr unsigned PerFailure = 100, ForOverrun = 10, ForUnwritten = 2;

bool isImplausible(unsigned Penalty, unsigned Baseline) {
  return Penalty / ForOverrun > Baseline / ForOverrun;
}

unsigned shapePenalty(const KernelTrace &Trace) {
  llvm::SmallPtrSet<const Stmt *, 8> Failed, Overruns, Unwritten;
  for (const Event &Failure : Trace.Failures)
    if (Failure.Path->Exact)
      Failed.insert(Failure.At.Where);

  // Null once a write goes to a place that is not known.
  llvm::DenseMap<const MemoryObject *, std::optional<llvm::BitVector>> Written;
  for (const bool Reading : {false, true})
    for (const MemoryAccess &Access : Trace.Accesses) {
      if (Access.Object->Where != Space::Shared ||
          (Access.Kind == MemoryAccess::Read) != Reading)
        continue;
      const int64_t Size = std::min(
          Access.Object->Size.value_or(MaxSharedBytes), 64 * MaxSharedBytes);
      std::optional<llvm::BitVector> &Bytes =
          Written.try_emplace(Access.Object, llvm::BitVector()).first->second;
      const Value Offset = offsetOf(Trace, Access);
      if (Access.Object->PartlyTraced || (!Offset->isConcrete() && !Reading))
        Bytes.reset();
      if (!Offset->isConcrete())
        continue;
      if (Bytes)
        Bytes->resize(Size);
      const bool Certain = isCertain(*Access.Path);
      for (const unsigned Thread : Access.Path->Threads) {
        const int64_t First = Offset->at(Thread);
        if (First < 0 || First > Size - Access.Size) {
          if (Certain)
            Overruns.insert(Access.At.Where);
        } else if (Bytes && !Reading) {
          Bytes->set(First, First + Access.Size);
        } else if (Bytes && Certain && !Bytes->test(First)) {
          Unwritten.insert(Access.At.Where);
        }
      }
    }
  return PerFailure * Failed.size() + ForOverrun * !Overruns.empty() +
         ForUnwritten * !Unwritten.empty();
}

} // namespace warptidy
