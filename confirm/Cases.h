// Sorts the findings that have an experiment by unit and by program.

#ifndef WARPTIDY_CONFIRM_CASES_H
#define WARPTIDY_CONFIRM_CASES_H

#include "confirm/Trials.h"
#include "pipeline/check/Run.h"

namespace warptidy {

/// Each finding with the first unit that shows it as the report does.
std::vector<Case> casesOf(const Run &Current, const Report &Outcome);

/// A file with a `main` is a program by itself, or with the others in and below
/// its folder if none of those has one. \p Plain are the sources without CUDA.
std::vector<Group> groupByProgram(const Run &Current,
                                  llvm::ArrayRef<BuildCommand> Plain,
                                  llvm::ArrayRef<Case> Cases);

} // namespace warptidy

#endif
