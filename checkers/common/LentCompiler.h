// clangd runs the checks after its parser is gone, and with the parser their
// way to Sema. It lends them its compiler instead.

#ifndef WARPTIDY_CHECKERS_COMMON_LENTCOMPILER_H
#define WARPTIDY_CHECKERS_COMMON_LENTCOMPILER_H

namespace clang {
class CompilerInstance;
} // namespace clang

namespace warptidy {

/// Null outside clangd.
inline thread_local clang::CompilerInstance *LentCompiler = nullptr;

} // namespace warptidy

#endif
