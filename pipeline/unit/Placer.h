// Turns what refers to one unit's source locations into plain data that refers
// to files.

#ifndef WARPTIDY_PIPELINE_UNIT_PLACER_H
#define WARPTIDY_PIPELINE_UNIT_PLACER_H

#include "pipeline/unit/EditLayout.h"
#include "report/Report.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"

namespace warptidy {

class Placer {
public:
  Placer(const clang::SourceManager &SM, const clang::LangOptions &Language)
      : SM(SM), Language(Language), Layout(SM) {}

  /// Where Clang would point. With no file there, the start of the main file.
  Place place(clang::SourceLocation Loc);
  ReportedFinding place(llvm::StringRef Check, const Finding &Found);
  /// Empty for a buffer that is not a file.
  const std::string &pathOf(clang::FileID File);

private:
  std::vector<PlacedMessage> macroNotes(clang::SourceLocation Loc);
  bool addEdits(llvm::ArrayRef<clang::FixItHint> Hints,
                std::vector<Edit> &Edits);

  const clang::SourceManager &SM;
  const clang::LangOptions &Language;
  std::map<clang::FileID, std::string> Paths;
  EditLayout Layout;
};

} // namespace warptidy

#endif
