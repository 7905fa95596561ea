// Source edits that remove one fault.

#ifndef WARPTIDY_REWRITERS_REPAIR_H
#define WARPTIDY_REWRITERS_REPAIR_H

#include "clang/Basic/Diagnostic.h"
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warptidy {

using Renaming = std::map<std::string, std::string>;

/// The device code whose control flow a repair has relied on.
struct Territory {
  /// The functions that it edits, and all that call them.
  std::set<std::string> Functions;
  /// It does more than add waits.
  bool IsRewritten = false;
  /// Set if only the names of its variables may clash with other such repairs.
  /// With these instead, which tell their places, it can be applied beside
  /// them, and an edit that several have serves them all.
  std::optional<Renaming> UniqueNames = {};

  /// Whether one of the two repairs must be worked out anew after the other.
  bool conflictsWith(const Territory &Other) const;
  static auto fields(auto &Self) {
    return std::tie(Self.Functions, Self.IsRewritten, Self.UniqueNames);
  }
};

/// Either edits, or the reason why there are none.
struct Repair {
  /// All in files, none in macro expansions. They apply together or not at all.
  std::vector<clang::FixItHint> Edits;
  /// Definitions that the edits need. Equal ones in several repairs apply once.
  std::vector<clang::FixItHint> Support;
  /// The action, such as "add __syncwarp()"; with no edits, why there are none.
  std::string Description;
  /// Right for every block shape, iteration, caller and value of a macro.
  bool Safe = true;
  Territory Ground = {};

  bool exists() const { return !Edits.empty(); }
  /// Makes the repair unsafe, and states in its description what must hold for
  /// it to be right. \p Fact completes "assuming that".
  void assume(const llvm::Twine &Fact);
  /// Edits are written with `\n`; this gives them their files' line ends.
  void adoptLineEnds(const clang::SourceManager &Sources);
  static Repair none(std::string Why);
};

} // namespace warptidy

#endif
