// A long file less the statements that lie far from some edits. clang-format
// lays the edits out there as it does in the whole file, and much sooner.

#ifndef WARPTIDY_PIPELINE_UNIT_EXCERPTS_H
#define WARPTIDY_PIPELINE_UNIT_EXCERPTS_H

#include "report/Report.h"

namespace warptidy {

struct Excerpt {
  struct Piece {
    unsigned InFile, InText, Length;
  };

  /// Keeps that part of \p File too, behind those that it has.
  void append(llvm::StringRef File, unsigned Begin, unsigned End);
  /// These two give the edit's offset on the other side; nothing unless it lies
  /// in one piece.
  std::optional<unsigned> fromFile(unsigned Offset, unsigned Length) const;
  std::optional<unsigned> toFile(unsigned Offset, unsigned Length) const;

  std::string Text;
  std::vector<Piece> Pieces;
};

class Excerpts {
public:
  /// \p Text ends in a null byte, and outlives this.
  explicit Excerpts(llvm::StringRef Text);

  Excerpt around(std::vector<Edit> Edits) const;

private:
  /// The start of a line between two statements. Those of one run lie in one
  /// block with no directive between them, so the text from one to another can
  /// be left out.
  struct Seam {
    unsigned Offset, Run;
  };

  llvm::StringRef Text;
  std::vector<Seam> Seams;
  /// The indices of the seams of each.
  std::vector<std::vector<size_t>> Runs;
};

} // namespace warptidy

#endif
