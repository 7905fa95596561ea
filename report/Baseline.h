// The findings that a project has accepted. Each is known by its file, check,
// function and line of code, so that it is found again when lines move. A
// finding that stands for several races is accepted race by race.

#ifndef WARPTIDY_REPORT_BASELINE_H
#define WARPTIDY_REPORT_BASELINE_H

#include "report/SourceTexts.h"

namespace warptidy {

/// What stays the same of a finding while the code around it changes.
struct Identity {
  std::string File, Check, Function, Code;

  static Identity of(const ReportedFinding &Found, SourceTexts &Texts);
  /// The same, with no white space in the code.
  Identity compact() const;
  auto operator<=>(const Identity &) const = default;
};

/// The same of a race: what its two accesses do, as they are written.
using RaceWords = std::pair<std::string, std::string>;

class Baseline {
public:
  /// An empty one, whose paths are relative to the folder of \p File.
  explicit Baseline(llvm::StringRef File) : File(canonicalPath(File)) {}

  /// A file that holds only comments is an empty baseline, but not one that is
  /// \p ToBeReplaced: it may be anyone's notes.
  llvm::Error read(bool ToBeReplaced = false);
  /// Replaces the file in one step.
  llvm::Error write() const;

  /// Moves the findings that are accepted to `Outcome.Accepted`.
  void apply(Report &Outcome) const;

  using Scope = llvm::function_ref<bool(const std::string &File,
                                        const std::string &Check)>;
  /// Accepts the findings of \p Outcome, and forgets the others of the files
  /// and checks that \p WasChecked.
  void update(const Report &Outcome, Scope WasChecked);

private:
  struct Entry {
    /// With its spaces, for the reader.
    std::string Code;
    unsigned Count = 0;
    /// With none, the entry accepts whatever its line's finding stands for.
    std::multiset<RaceWords> Races = {};
  };
  using Entries = std::map<Identity, Entry>;
  static void add(Entries &To, const Identity &Found, unsigned Count,
                  std::multiset<RaceWords> Races);

  std::string File;
  /// By compact identity.
  Entries Accepted;
};

} // namespace warptidy

#endif
