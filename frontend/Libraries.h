// The large libraries, whose headers cost more than most files that include
// them: which of them a unit reads.

#ifndef WARPTIDY_FRONTEND_LIBRARIES_H
#define WARPTIDY_FRONTEND_LIBRARIES_H

#include "frontend/Invocation.h"
#include <set>

namespace warptidy {

/// Spellings in `#include <...>`, of the C++ library and of the toolkit's.
using Libraries = std::set<std::string>;

struct LibraryUse {
  /// Those that mean the same to the unit when they come before its first line.
  Libraries First;
  /// The user's files, as far as they were surveyed. None where the libraries
  /// are to be read unabridged.
  std::optional<std::string> UserText = {};
};

/// Runs the directives of \p Compiler's file.
LibraryUse surveyLibraries(clang::CompilerInstance &Compiler,
                           llvm::ArrayRef<std::string> CudaFolders);

/// Call after the prelude is loaded, and before parsing begins.
void includeFirst(const Libraries &Headers, clang::Preprocessor &PP);

} // namespace warptidy

#endif
