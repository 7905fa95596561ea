// nvcc reads `object.member<N>(x)` in a template as a call. Clang wants
// `object.template member<N>(x)`, and sees two comparisons without it.

#ifndef WARPTIDY_FRONTEND_OPAQUE_TEMPLATEKEYWORDS_H
#define WARPTIDY_FRONTEND_OPAQUE_TEMPLATEKEYWORDS_H

#include "frontend/opaque/TokenList.h"

namespace warptidy {

/// A quick look at the text of a whole file.
bool mayLackTemplateKeyword(llvm::StringRef Text);
void addTemplateKeywords(TokenList &Code);

} // namespace warptidy

#endif
