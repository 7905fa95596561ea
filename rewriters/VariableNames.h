// Names for the variables that a repair adds, made of the words of their
// values.

#ifndef WARPTIDY_REWRITERS_VARIABLENAMES_H
#define WARPTIDY_REWRITERS_VARIABLENAMES_H

#include "rewriters/SourceEditor.h"

namespace warptidy {

/// For the value that \p Assignment stores: `sumsPlus16` for `sums[i + 16]`,
/// and `withSumsPlus16` for a larger expression that reads it.
std::string nameOfValue(const clang::Stmt &Assignment, const clang::Expr &Value,
                        const SourceEditor &Editor);

/// `laneBelow16` for `lane < 16`; empty unless \p Test is a short comparison.
std::string nameOfTest(const clang::Expr &Test, bool IsNegated,
                       const SourceEditor &Editor);

} // namespace warptidy

#endif
