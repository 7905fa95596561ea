// Makes a repair's text look like the file that it goes into.

#ifndef WARPTIDY_PIPELINE_UNIT_EDITLAYOUT_H
#define WARPTIDY_PIPELINE_UNIT_EDITLAYOUT_H

#include "pipeline/unit/Excerpts.h"
#include "report/Report.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Format/Format.h"

namespace warptidy {

class EditLayout {
public:
  explicit EditLayout(const clang::SourceManager &SM) : SM(SM) {}

  /// Lays out the lines that \p Edits change by the project's .clang-format.
  /// With none, or one that cannot be read, they keep the layout around them.
  void apply(std::vector<Edit> &Edits);

private:
  struct StyledFile {
    std::optional<clang::format::FormatStyle> Style;
    /// The bytes that clang-format has been given.
    size_t Read = 0;
    std::optional<Excerpts> Parts;
  };

  Excerpt textAround(llvm::ArrayRef<Edit> Edits, StyledFile &File) const;
  void restyle(std::vector<Edit> &Edits, StyledFile &File) const;

  const clang::SourceManager &SM;
  std::map<std::string, StyledFile> Files;
  /// The findings that share a repair come one after the other.
  std::vector<Edit> LastGiven, LastStyled;
};

} // namespace warptidy

#endif
