// Finds an error that lies in no kernel and may yet have hidden device code.
// What Clang drops leaves no trace, so an error is harmless only where the code
// around it is plainly the host's.

#ifndef WARPTIDY_ANALYSIS_STRAYERRORS_H
#define WARPTIDY_ANALYSIS_STRAYERRORS_H

#include "analysis/UnitFacts.h"
#include "clang/AST/ASTContext.h"

namespace warptidy {

/// Those of \p Errors that are not known to be harmless. A missing header, at
/// one of \p MissingIncludes, is harmless outside device code.
std::vector<ParseError>
findStrayErrors(clang::ASTContext &AST, llvm::ArrayRef<ParseError> Errors,
                llvm::ArrayRef<clang::SourceLocation> MissingIncludes);

} // namespace warptidy

#endif
