// What is known about one way in which a kernel is started.

#ifndef WARPTIDY_ANALYSIS_LAUNCHES_LAUNCH_H
#define WARPTIDY_ANALYSIS_LAUNCHES_LAUNCH_H

#include "cuda/Dim3.h"
#include "clang/Basic/SourceLocation.h"
#include <array>
#include <optional>
#include <set>
#include <vector>

namespace warptidy {

/// Stands for a size that the program's input chooses. It is a multiple of no
/// usual block's width.
inline constexpr int64_t AnySize = 5016;

struct Argument {
  std::optional<int64_t> Constant;
  /// The host passes the block's extent on this axis, whatever that is.
  std::optional<unsigned> BlockAxis;
  /// It points into the buffer of that earlier argument, Offset bytes further.
  std::optional<unsigned> SameBuffer = {};
  int64_t Offset = 0;
  /// A value that the host passes for some input; AnySize if it passes all.
  std::optional<int64_t> Example = {};

  auto operator<=>(const Argument &) const = default;
  static auto fields(auto &Self) {
    return std::tie(Self.Constant, Self.BlockAxis, Self.SameBuffer, Self.Offset,
                    Self.Example);
  }
};

struct FormulaStep {
  enum KindTy : uint8_t {
    Constant,
    /// Number is its index.
    Parameter,
    /// Number is the axis.
    BlockIndex,
    BlockExtent,
    Add,
    Subtract,
    /// Number is an Op.
    Apply,
  };
  KindTy Kind = Constant;
  int64_t Number = 0;

  auto operator<=>(const FormulaStep &) const = default;
  static auto fields(auto &Self) { return std::tie(Self.Kind, Self.Number); }
};
/// An integer expression over a kernel's parameters, in postfix order.
using Formula = std::vector<FormulaStep>;

/// What the host code says. It is plain data, so it can travel between units.
struct HostLaunch {
  Dim3 Block;
  /// No launch or option gave the whole block shape. Until a shape is chosen,
  /// the extents that are not known are 0.
  bool Assumed = false;
  /// The call can also launch with shapes or overlapping buffers that no
  /// HostLaunch stands for.
  bool HasOthers = false;
  std::array<std::optional<int64_t>, 3> Grid;
  /// May be shorter than the list of parameters.
  std::vector<Argument> Arguments;
  /// None of them is 0 in any block.
  std::set<Formula> Facts;
  /// Of dynamic shared memory; empty if they are not known.
  Formula SharedBytes;
  /// Whether some input gives the grid more than one block on an axis; nothing
  /// if that is not known.
  std::array<std::optional<bool>, 3> HasManyBlocks = {};

  auto operator<=>(const HostLaunch &) const = default;
  static auto fields(auto &Self) {
    return std::tie(Self.Block, Self.Assumed, Self.HasOthers, Self.Grid,
                    Self.Arguments, Self.Facts, Self.SharedBytes,
                    Self.HasManyBlocks);
  }
};

/// The numbers of a concrete run, beside those in its launch's arguments.
struct MadeUpInput {
  uint64_t Seed = 0;
  std::array<int64_t, 3> BlockIndex = {};
  /// Of the integers in structures and variables that the host sets.
  int64_t Size = 0;
  /// Integers in global memory are random and below this. If it is 0, each is
  /// its own index, which keeps any promise of being sorted or a permutation.
  int64_t DataBound = 0;
};

struct Launch : HostLaunch {
  clang::SourceLocation Loc = {};
  /// Set for a concrete run.
  std::optional<MadeUpInput> Input = {};
  /// Iterations that do not run are stood for by general ones, as a proof
  /// needs, and not by an assumed barrier, as a search for witnesses does.
  bool ForProof = false;
};

} // namespace warptidy

#endif
