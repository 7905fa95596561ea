// A set of repairs that can be applied together, and where they move the text
// around them.

#ifndef WARPTIDY_PIPELINE_FIX_PATCH_H
#define WARPTIDY_PIPELINE_FIX_PATCH_H

#include "report/Report.h"

namespace warptidy {

class Patch {
public:
  /// Adds all of \p Fix, or nothing if it conflicts with a repair that is here.
  /// A repair or a Support edit that is here already counts as added.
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
  void insert(const Edit &Change);

  /// In the order of the text.
  std::map<std::string, std::vector<Edit>> Edits;
  std::set<std::vector<Edit>> Repairs;
  std::set<Edit> Support;
  std::vector<Territory> Grounds;
};

} // namespace warptidy

#endif
