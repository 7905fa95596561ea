// What a name that nothing declares is used as, by the tokens around it. Where
// C++ leaves that open, the style of the name decides.

#ifndef WARPTIDY_FRONTEND_OPAQUE_ROLES_H
#define WARPTIDY_FRONTEND_OPAQUE_ROLES_H

#include "frontend/opaque/Placeholders.h"
#include "frontend/opaque/TokenList.h"

namespace warptidy {

/// `TILE_SIZE`, or `__inline_hint__`.
bool looksLikeMacro(llvm::StringRef Name);
bool looksLikeType(llvm::StringRef Name);
/// NameRole::Number for `TILE` or `kTile`, and else NameRole::Object.
NameRole roleOfValue(llvm::StringRef Name);

bool isClassKey(const TokenList &Code, int At);
/// Whether a statement or a declaration can begin at \p At.
bool beginsStatement(const TokenList &Code, int At);
/// Whether the identifier at \p At may be the one that a declaration declares.
bool mayBeDeclaredAt(const TokenList &Code, int At);
/// Whether the tokens from \p At on begin a declaration, with its type.
bool beginsDeclaration(const TokenList &Code, int At);

/// Nothing where a type would do as well as a value.
std::optional<NameRole> roleOf(const TokenList &Code,
                               const TokenList::Chain &Name);

} // namespace warptidy

#endif
