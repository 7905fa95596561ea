// Parses one unit in this process and runs the checks on it. It frees little,
// and is meant for a worker that then exits.

#ifndef WARPTIDY_PIPELINE_UNIT_ANALYSEUNIT_H
#define WARPTIDY_PIPELINE_UNIT_ANALYSEUNIT_H

#include "frontend/Libraries.h"
#include "pipeline/unit/Configuration.h"
#include "pipeline/unit/UnitResult.h"

namespace warptidy {

UnitResult analyseUnit(const Unit &Source, const Arguments &Args,
                       const LibraryUse &Use, const Settings &Config,
                       std::optional<Dim3> Block, const FileTexts &Texts);

} // namespace warptidy

#endif
