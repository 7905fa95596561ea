// The state of an execution in progress, and the recording of its events.

#ifndef WARPTIDY_ANALYSIS_EXECUTION_MACHINE_H
#define WARPTIDY_ANALYSIS_EXECUTION_MACHINE_H

#include "analysis/execution/LocalMemory.h"
#include "analysis/execution/Trace.h"
#include "analysis/execution/Types.h"

namespace warptidy {

/// A group of threads, and their variables.
struct State {
  const PathCondition *Path = nullptr;
  LocalMemory Locals;
};

struct Machine {
  Machine(const clang::ASTContext &AST, KernelTrace &Trace)
      : AST(AST), Layout(AST), Trace(Trace), Values(Trace.Values) {
    Now.Path = Trace.Paths.root();
  }

  unsigned tick() { return Clock += Event::Spacing; }
  /// The next event, made by the present threads at \p Where.
  Event event(const clang::Stmt *Where) {
    return {tick(), {LibraryCall ? LibraryCall : Where, Stack}, Now.Path};
  }
  bool recording() const { return Now.Path && !Probing; }

  /// Does \p Action with those of the present threads in which \p Condition
  /// holds. It must not change their variables.
  void onlyIf(Value Condition, const clang::Stmt *Cause,
              llvm::function_ref<void()> Action);

  void blockBarrier(const clang::Stmt *Where, bool NeedsAll,
                    bool Aligned = true);
  void warpBarrier(const clang::Stmt *Where, Value Mask);
  /// Code that was not followed may have held a barrier.
  void assumeBarrier(const clang::Stmt *Where, bool WholeBlock = true);
  void clusterBarrier(const clang::Stmt *Where);
  void fence(const clang::Stmt *Where, Fence::KindTy Kind);
  /// Makes \p Step an event of the present threads.
  void addStep(const clang::Stmt *Where, ProtocolStep Step);
  /// Makes the kernel `partial`.
  void noteUnmodelled(const clang::Stmt *Where, const llvm::Twine &What);
  /// The same for one operation, after which all threads go on as they were.
  void noteLeftOut(const clang::Stmt *Where, const llvm::Twine &What);

  /// A value that may differ in every thread, or not.
  Value unknown(clang::QualType Type, Origins From = origin::Opaque);
  Value lane();
  Value warp();

  const clang::ASTContext &AST;
  Types Layout;
  KernelTrace &Trace;
  Algebra &Values;

  State Now;
  /// The calls within the user's code, and the call by which it was left.
  const CallSite *Stack = nullptr;
  const clang::Stmt *LibraryCall = nullptr;
  unsigned Clock = 0;
  /// An expression is being tried out, not executed.
  bool Probing = false;
  /// Some thread has waited for another since the last barrier.
  bool HasAcquired = false;
  /// A relaxed atomic has been read, which a fence would make an acquire.
  bool HasReadRelaxed = false;
  /// Some thread has started an asynchronous copy.
  bool HasCopied = false;
};

} // namespace warptidy

#endif
