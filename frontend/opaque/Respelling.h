// Prepares one declaration for a parser that lacks some of its names. A
// qualified name or a template-id becomes a single identifier, and a macro that
// cannot be a name is dropped or made a statement.

#ifndef WARPTIDY_FRONTEND_OPAQUE_RESPELLING_H
#define WARPTIDY_FRONTEND_OPAQUE_RESPELLING_H

#include "frontend/opaque/Placeholders.h"
#include "frontend/opaque/TokenList.h"

namespace warptidy {

/// The parser must stand just before the declaration. A macro that may have
/// held device code is reported to \p Diagnostics as an error.
void respellUnknownNames(TokenList &Code, Placeholders &Names,
                         clang::DiagnosticsEngine &Diagnostics);

} // namespace warptidy

#endif
