// Parses one unit in this process and runs the checks on it. It frees little,
// and is meant for a worker that then exits.

#ifndef WARPTIDY_DRIVER_PARSE_ANALYSEUNIT_H
#define WARPTIDY_DRIVER_PARSE_ANALYSEUNIT_H

#include "driver/parse/Configuration.h"
#include "driver/parse/Libraries.h"
#include "driver/parse/Unit.h"

namespace warptidy {

UnitResult analyseUnit(const Unit &Source, const Arguments &Args,
                       const LibraryUse &Use, const Settings &Config,
                       std::optional<Dim3> Block, const FileTexts &Texts);

} // namespace warptidy

#endif
