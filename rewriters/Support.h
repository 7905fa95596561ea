// Where the definitions that a repair needs go.

#ifndef WARPTIDY_REWRITERS_SUPPORT_H
#define WARPTIDY_REWRITERS_SUPPORT_H

#include "rewriters/FileOutline.h"
#include "rewriters/Repair.h"

namespace warptidy {

/// Whether the file of \p Use can take definitions. It cannot if it is included
/// in the middle of a namespace, a class, a function or `extern "C"`.
bool hasPlaceForSupport(clang::SourceLocation Use, const clang::ASTContext &AST,
                        Outlines &Files);

/// Whether every build that reads \p Use has read, in the same file, a
/// directive for which \p Test holds. An `#ifndef` of \p Guard may enclose it.
bool isProvidedBefore(clang::SourceLocation Use, llvm::StringRef Guard,
                      llvm::function_ref<bool(const Directive &)> Test,
                      const clang::ASTContext &AST, Outlines &Files);

/// Has \p Fix insert \p Lines behind the includes that open the file of \p Use,
/// at file scope and outside any `#if` but the include guard. A file with no
/// such place leaves it to the one that includes it, which \p Fix then assumes
/// to be the only one.
void addSupport(Repair &Fix, clang::SourceLocation Use, llvm::StringRef Lines,
                const clang::ASTContext &AST, Outlines &Files);

/// Whether the file of \p Use has the definition \p Name by then, in its own
/// text or from the header that `fix` shares it in.
bool hasDefinition(clang::SourceLocation Use, llvm::StringRef Name,
                   const clang::ASTContext &AST, Outlines &Files);

/// Adds that definition to the support of \p Fix, unless the file has it.
void provide(Repair &Fix, clang::SourceLocation Use, llvm::StringRef Name,
             const clang::ASTContext &AST, Outlines &Files);

} // namespace warptidy

#endif
