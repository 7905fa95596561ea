// A check's page in the manual, for reports that explain their findings.

#ifndef WARPTIDY_REPORT_CHECKPAGE_H
#define WARPTIDY_REPORT_CHECKPAGE_H

#include "llvm/ADT/StringRef.h"

namespace warptidy {

struct CheckPage {
  /// Empty for a check that has no page, as one in another version's report.
  explicit CheckPage(llvm::StringRef Check);

  /// The first paragraph under a heading, on one line.
  std::string opening(llvm::StringRef Heading) const;

  std::string Markdown;
};

} // namespace warptidy

#endif
