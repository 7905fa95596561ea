// Runs Clang in this process.

#ifndef WARPTIDY_FRONTEND_INVOCATION_H
#define WARPTIDY_FRONTEND_INVOCATION_H

#include "support/Files.h"
#include "clang/Frontend/CompilerInstance.h"

namespace warptidy {

using Arguments = std::vector<std::string>;

/// What Clang's driver makes of \p Args.
llvm::Expected<std::unique_ptr<clang::CompilerInvocation>>
invocationFor(const Arguments &Args, llvm::StringRef File);

/// A compiler for \p File that reports to \p Listener, and that no error stops.
llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
createCompiler(const Arguments &Args, llvm::StringRef File,
               clang::DiagnosticConsumer &Listener);

/// Makes \p Compiler read \p Texts in place of their files.
void substituteTexts(clang::CompilerInstance &Compiler, const FileTexts &Texts);

std::string messageOf(const clang::Diagnostic &Info);

/// Errors after which Clang keeps all of the code, as it was meant.
bool leavesTreeWhole(unsigned DiagnosticID);

} // namespace warptidy

#endif
