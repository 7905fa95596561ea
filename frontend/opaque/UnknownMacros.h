// The uses of an unknown macro that no declaration could stand for.

#ifndef WARPTIDY_FRONTEND_OPAQUE_UNKNOWNMACROS_H
#define WARPTIDY_FRONTEND_OPAQUE_UNKNOWNMACROS_H

#include "frontend/opaque/Placeholders.h"
#include "frontend/opaque/TokenList.h"

namespace warptidy {

/// Drops the macro at \p At where it is a specifier or a whole declaration, and
/// then gives true. One that may hide device code leaves an error.
bool dropMacro(TokenList &Code, int At, clang::DiagnosticsEngine &Diagnostics);

/// Makes a call of a macro in a function, and expressions of its arguments.
/// Nothing if \p At is no such macro.
std::optional<NameRole> makeCallOfMacro(TokenList &Code, int At,
                                        llvm::function_ref<bool(int)> IsType);

} // namespace warptidy

#endif
