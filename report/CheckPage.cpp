#include "report/CheckPage.h"
#include "checkers/common/Checks.h"
#include "support/Files.h"

using namespace llvm;

namespace warptidy {

CheckPage::CheckPage(StringRef Check) {
  if (is_contained(allChecks(), Check))
    Markdown = expectedToOptional(readText(dataPath("checks/" + Check + ".md")))
                   .value_or("");
}

std::string CheckPage::opening(StringRef Heading) const {
  const StringRef Section =
      StringRef(Markdown).split(("## " + Heading + "\n\n").str()).second;
  return join(split(Section.split("\n\n").first, '\n'), " ");
}

} // namespace warptidy
