// Reads code whose libraries are absent, in one parse. From the first header
// that is missing, a name that nothing declares is opaque: it has a type of
// `warptidy/opaque.h`, which accepts every operation.

#ifndef WARPTIDY_FRONTEND_OPAQUE_OPAQUENAMES_H
#define WARPTIDY_FRONTEND_OPAQUE_OPAQUENAMES_H

#include "frontend/opaque/Placeholders.h"
#include "clang/Frontend/CompilerInstance.h"

namespace warptidy {

/// Call before parsing begins.
void makeUnknownNamesOpaque(clang::CompilerInstance &Compiler, Guess Numbers);

} // namespace warptidy

#endif
