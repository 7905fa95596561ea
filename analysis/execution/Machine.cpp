#include "analysis/execution/Machine.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

void Machine::onlyIf(Value Condition, const Stmt *Cause,
                     llvm::function_ref<void()> Action) {
  const llvm::SaveAndRestore All(
      Now.Path, Trace.Paths.assume(Now.Path, Condition, Cause));
  if (Now.Path)
    Action();
}

void Machine::blockBarrier(const Stmt *Where, bool NeedsAll, bool Aligned) {
  if (!recording())
    return;
  Trace.Syncs.push_back({event(Where), nullptr, NeedsAll, false, Aligned});
  HasAcquired &= !NeedsAll;
}

void Machine::warpBarrier(const Stmt *Where, Value Mask) {
  if (recording())
    Trace.Syncs.push_back({event(Where), Mask});
}

void Machine::assumeBarrier(const Stmt *Where, bool WholeBlock) {
  if (HasCopied && WholeBlock)
    addStep(Where, {{}, ProtocolStep::UnseenWait});
  if (recording())
    Trace.Syncs.push_back({event(Where),
                           WholeBlock ? nullptr : Values.constant(FullWarp),
                           false, true});
}

void Machine::clusterBarrier(const Stmt *Where) {
  blockBarrier(Where, false);
  if (recording())
    Trace.Syncs.back().SpansCluster = true;
}

void Machine::fence(const Stmt *Where, Fence::KindTy Kind) {
  HasAcquired |= HasReadRelaxed;
  if (recording())
    Trace.Fences.push_back({event(Where), Kind});
}

void Machine::addStep(const Stmt *Where, ProtocolStep Step) {
  if (!recording())
    return;
  static_cast<Event &>(Step) = event(Where);
  Trace.Protocol.push_back(Step);
  Trace.Open.insert(Undecided::Barrier);
}

void Machine::noteLeftOut(const Stmt *Where, const Twine &What) {
  const llvm::SaveAndRestore Intact(Trace.LostControlFlow);
  noteUnmodelled(Where, What);
}

void Machine::noteUnmodelled(const Stmt *Where, const Twine &What) {
  Trace.LostControlFlow = true;
  Trace.Open.insert(Undecided::Unmodelled);
  if (!Trace.Unmodelled.empty())
    return;
  Trace.Unmodelled = What.str();
  const SourceManager &Sources = AST.getSourceManager();
  const PresumedLoc Place = Sources.getPresumedLoc(
      Sources.getFileLoc((LibraryCall ? LibraryCall : Where)->getBeginLoc()));
  if (Place.isValid())
    Trace.Unmodelled += (" (" + llvm::sys::path::filename(Place.getFilename()) +
                         ":" + Twine(Place.getLine()) + ")")
                            .str();
}

Value Machine::unknown(QualType Type, Origins From) {
  return Values.symbol(
      {From, Values.freshTag(), Values.threadNumber(), Layout.range(Type)});
}

Value Machine::lane() {
  return Values.apply(Op::Rem, UInt32, Values.threadNumber(),
                      Values.constant(WarpSize));
}

Value Machine::warp() {
  return Values.apply(Op::Div, UInt32, Values.threadNumber(),
                      Values.constant(WarpSize));
}

} // namespace warptidy
