// Asynchronous copies, named barriers and mbarriers, as events of the present
// threads. Inline PTX and the libraries both come down to these.

#ifndef WARPTIDY_ANALYSIS_MODELS_PROTOCOLS_H
#define WARPTIDY_ANALYSIS_MODELS_PROTOCOLS_H

#include "analysis/execution/Memory.h"

namespace warptidy {

class Protocols {
public:
  Protocols(Machine &M, Memory &Mem, const clang::Stmt *Where)
      : M(M), Mem(Mem), Where(Where) {}

  /// \p To or \p From is null for a side that is not traced. Where \p Bytes is
  /// no constant, the first stands for all.
  void copy(Value To, Value From, Value Bytes, Completion By);
  void commit(Completion Groups = Completion::Group);
  void waitForGroups(Value Pending, Completion Groups = Completion::Group);

  void named(bool Waits, Value Number, Value Threads);

  void init(Value Barrier, Value Count);
  /// \p Bytes may be null.
  void arrive(Value Barrier, Value Count, Value Bytes = nullptr);
  void arriveAfterCopies(Value Barrier, Value Count);
  /// Ends the copy that was just made. \p Bytes is null if it is not known.
  void deliver(Value Barrier, Value Bytes);
  /// With a null \p Parity, for the phase of the thread's last arrival.
  void wait(Value Barrier, Value Parity, bool OnlyTests = false);
  /// For an operation that is not modelled, and may be any of the above.
  void leaveOut(const llvm::Twine &What);

private:
  void onBarrier(ProtocolStep Step);

  Machine &M;
  Memory &Mem;
  const clang::Stmt *Where;
};

/// A special register of the cluster, such as `cluster_ctarank`.
Value clusterRegister(Algebra &Values, llvm::StringRef Name);
/// The place \p Address in the block of the cluster that has \p Rank.
Value mapToRank(Machine &M, Memory &Mem, Value Address, Value Rank);

} // namespace warptidy

#endif
