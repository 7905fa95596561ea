// What an abstract run of host code knows at one place: the contents of its
// variables, and the work that it has enqueued and not waited for.

#ifndef WARPTIDY_ANALYSIS_STREAMS_HOSTSTATE_H
#define WARPTIDY_ANALYSIS_STREAMS_HOSTSTATE_H

#include "analysis/streams/HostFaults.h"
#include "analysis/values/Arithmetic.h"
#include <deque>
#include <map>
#include <memory>

namespace warptidy {

/// A variable, or an allocation.
struct Buffer {
  enum KindTy : uint8_t { Unknown, Pageable, Pinned, Managed, Device };
  KindTy Kind = Unknown;
  clang::SourceLocation Origin = {};
  std::string Name = {};
  /// Code that is not followed may have its address.
  bool HasEscaped = false;
  /// What is stored in it is remembered. Only variables are worth that.
  bool KeepsCells = false;
  /// Of an allocation of the runtime's, if it is known.
  std::optional<int64_t> Size = {};
};

struct HostValue {
  enum KindTy : uint8_t { Unknown, Integer, Pointer, Stream, Event };
  KindTy Kind = Unknown;
  /// The integer, a pointer's offset in bytes, or the number of a handle.
  std::optional<int64_t> Number = {};
  Buffer *Target = nullptr;

  static HostValue of(int64_t Number) { return {Integer, Number}; }
  std::optional<int64_t> integer() const {
    return Kind == Integer ? Number : std::nullopt;
  }
  /// A pointer that many bytes further.
  HostValue moved(std::optional<int64_t> Bytes) const;
  bool operator==(const HostValue &) const = default;
};

struct Touch {
  Buffer *Target;
  Interval Bytes;
  Toucher By;
  /// An atomic or a volatile access.
  bool IsStrong = false;
  /// It touches only some of the bytes, and which is not known.
  bool IsSomewhere = false;
};

/// For each stream, the last work that is over.
using StreamClock = std::map<int64_t, unsigned>;

struct QueuedWork {
  int64_t Stream;
  /// Counts all work of the run, from 1.
  unsigned Number;
  std::shared_ptr<const std::vector<Touch>> Touches;

  bool precedes(const StreamClock &Clock) const;
};

class HostState {
public:
  static constexpr int64_t LegacyStream = 0;
  /// Blocking streams are numbered upwards, and the others downwards.
  static bool isBlocking(int64_t Stream) { return Stream > 0; }

  HostValue load(HostValue Address) const;
  void store(HostValue Address, HostValue Content);
  /// Something has written \p Target, and may have kept what it held.
  void forget(Buffer *Target);
  void escape(HostValue Pointer);
  /// The effect of code that is not followed.
  void runUnseen();
  void drop(Buffer *Variable);

  /// What is over when new work of \p Stream begins. Nothing stands for a
  /// stream that is not known, which may be any.
  StreamClock startOf(std::optional<int64_t> Stream) const;
  void enqueue(std::optional<int64_t> Stream, unsigned Number,
               std::vector<Touch> Touches);
  void order(std::optional<int64_t> Stream, const StreamClock &After);
  void waitFor(const StreamClock &Clock);

  /// Keeps what holds in \p Other too. Returns whether a variable has changed.
  bool join(const HostState &Other);

  /// In the order of their numbers.
  std::vector<QueuedWork> Pending;
  std::map<int64_t, StreamClock> Events;

private:
  void forgetEscaped();

  std::map<std::pair<Buffer *, int64_t>, HostValue> Cells;
  std::map<int64_t, StreamClock> Streams;
  /// Precedes all later work.
  StreamClock Floor;
};

} // namespace warptidy

#endif
