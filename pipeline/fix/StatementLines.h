// Gives each statement a line of its own where a repair has crowded one.

#ifndef WARPTIDY_PIPELINE_FIX_STATEMENTLINES_H
#define WARPTIDY_PIPELINE_FIX_STATEMENTLINES_H

#include "report/Report.h"

namespace warptidy {

/// Edits of white space for the lines of \p Text that hold several statements,
/// if one of them ends at an offset in \p Added.
std::vector<Edit> spreadStatements(const std::string &File,
                                   const std::string &Text,
                                   const std::set<unsigned> &Added);

} // namespace warptidy

#endif
