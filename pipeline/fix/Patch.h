// A set of repairs that can be applied together, and where they move the text
// around them.

#ifndef WARPTIDY_PIPELINE_FIX_PATCH_H
#define WARPTIDY_PIPELINE_FIX_PATCH_H

#include "report/Report.h"

namespace warptidy {

class Patch {
public:
  /// Adds all of \p Fix, or nothing if it conflicts with a repair that is here.
  /// A repair or a Support edit that is here already counts as added, and
  /// so does an edit that repairs with unique names have in common.
  bool add(const ReportedRepair &Fix);

  std::string apply(const std::string &File, llvm::StringRef Text) const;
  /// The first and last offsets that the byte at \p At can have afterwards.
  /// They differ if an edit rewrites the byte or inserts just before it.
  std::pair<unsigned, unsigned> follow(const Place &At) const;
  /// The offsets, afterwards, of the semicolons of the edits that add some.
  std::set<unsigned> addedStatements(const std::string &File,
                                     llvm::StringRef Text) const;
  std::vector<std::string> files() const;

private:
  /// At one offset, definitions precede other insertions, and those a
  /// replacement.
  using Rank = std::tuple<unsigned, unsigned, bool>;
  /// In the order of the text. None overlaps another.
  using FileEdits = std::multimap<Rank, Edit>;

  void insert(const Edit &Change);
  bool clashes(const Edit &New, bool IsSupport) const;
  /// The first edit that ends at \p Offset or behind it.
  static FileEdits::const_iterator firstReaching(const FileEdits &InFile,
                                                 unsigned Offset);

  std::map<std::string, FileEdits> Edits;
  /// How far the edits before each one move the text. Worked out on demand.
  mutable std::map<std::string, std::map<Rank, unsigned>> Shifts;
  std::set<std::vector<Edit>> Repairs;
  std::set<Edit> Support, Common;
  /// Of the repairs that only add waits, and of the others.
  Territory Extended, Rewritten{{}, true};
};

} // namespace warptidy

#endif
