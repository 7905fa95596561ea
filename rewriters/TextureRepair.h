// Turns texture and surface references into objects.

#ifndef WARPTIDY_REWRITERS_TEXTUREREPAIR_H
#define WARPTIDY_REWRITERS_TEXTUREREPAIR_H

#include "rewriters/FileOutline.h"
#include "rewriters/Repair.h"

namespace warptidy {

/// Each of \p References becomes a `__constant__` object of the same name, and
/// gets a host variable with its settings. They are all of the unit's, and have
/// one repair, since a function may take any of them as a parameter.
Repair repairReferences(llvm::ArrayRef<const clang::VarDecl *> References,
                        clang::ASTContext &AST, Outlines &Files);

} // namespace warptidy

#endif
