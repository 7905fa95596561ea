#include "frontend/opaque/TemplateKeywords.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace warptidy {

bool mayLackTemplateKeyword(StringRef Text) {
  for (size_t At = 0; (At = Text.find(">(", At + 1)) != StringRef::npos;) {
    const size_t Open = Text.find_last_of("<>;\n", At);
    if (Open == StringRef::npos || Text[Open] != '<')
      continue;
    StringRef Before = Text.take_front(Open);
    while (!Before.empty() && isAsciiIdentifierContinue(Before.back()))
      Before = Before.drop_back();
    if (Before.ends_with(".") || Before.ends_with("->"))
      return true;
  }
  return false;
}

void addTemplateKeywords(TokenList &Code) {
  for (int At = 0; At < Code.size(); ++At) {
    TokenList::Chain Call;
    // Comparisons are written with spaces, or joined by logic.
    if (Code.is(At - 1, tok::period, tok::arrow) && Code.isInCode(At) &&
        Code.is(At, tok::identifier) && Code.is(At + 1, tok::less) &&
        !Code.isDropped(At) && !Code.followsSpace(At + 1) &&
        Code.templateArguments(At + 1, Call) &&
        Code.is(Call.End, tok::l_paren) &&
        llvm::none_of(llvm::seq(At, Call.End), [&](int Each) {
          return Code.is(Each, tok::ampamp, tok::pipepipe, tok::question);
        }))
      Code.insert(At, {tok::kw_template});
  }
}

} // namespace warptidy
