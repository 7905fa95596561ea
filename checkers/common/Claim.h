// What a kernel finding says will happen, as plain data: enough to draw the
// block, and to set up the experiment that would show it.

#ifndef WARPTIDY_CHECKERS_COMMON_CLAIM_H
#define WARPTIDY_CHECKERS_COMMON_CLAIM_H

#include "cuda/Dim3.h"
#include "cuda/Question.h"
#include <map>
#include <tuple>
#include <vector>

namespace warptidy {

/// The threads that do one thing, such as "writes" or "reaches the barrier".
struct Role {
  std::string Action;
  /// A word for each warp, a bit for each lane.
  std::vector<uint32_t> Lanes;

  static auto fields(auto &Self) { return std::tie(Self.Action, Self.Lanes); }
};

struct Claim {
  Question Kind = Question::None;
  /// The symbol of the kernel or device function, and an expression that makes
  /// a compiler instantiate it. Empty if the finding needed no execution; then
  /// nothing below is set.
  std::string Symbol, Instance;
  Dim3 Block;
  /// Numbered x first, then y, then z. In a race Thread is the earlier one.
  unsigned Thread = 0, Other = 0;
  /// Parameters and built-in indices, by their names in the source.
  std::map<std::string, int64_t> Inputs;
  std::vector<Role> Roles;
  /// Of a race's two accesses; the others write.
  bool EarlierReads = false, LaterReads = false;
  /// The variable or parameter that they meet in, if it has a name.
  std::string Object = {};
  /// The launch's dynamic shared memory, where that is what is overrun.
  uint64_t SharedBytes = 0;

  static auto fields(auto &Self) {
    return std::tie(Self.Kind, Self.Symbol, Self.Instance, Self.Block,
                    Self.Thread, Self.Other, Self.Inputs, Self.Roles,
                    Self.EarlierReads, Self.LaterReads, Self.Object,
                    Self.SharedBytes);
  }
};

} // namespace warptidy

#endif
