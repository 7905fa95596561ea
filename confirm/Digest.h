// Ties the results of a bundle to the source that it was made from. A digest is
// the same for the same contents, macros and standard, wherever the files lie.

#ifndef WARPTIDY_CONFIRM_DIGEST_H
#define WARPTIDY_CONFIRM_DIGEST_H

#include "emulator/compiler/EmulationOptions.h"
#include "pipeline/unit/UnitResult.h"

namespace warptidy {

std::string digestOf(const Unit &Source, const UnitResult &Result);
std::string digestOfProgram(const EmulationOptions &Given);

} // namespace warptidy

#endif
