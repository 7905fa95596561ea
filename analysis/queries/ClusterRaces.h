// Races through the shared memory of another block of the cluster.
//
// All blocks run the trace. So a remote access races with what the trace itself
// does to that place, unless a barrier of the cluster lies between the two.

#ifndef WARPTIDY_ANALYSIS_QUERIES_CLUSTERRACES_H
#define WARPTIDY_ANALYSIS_QUERIES_CLUSTERRACES_H

#include "analysis/queries/Faults.h"

namespace warptidy {

/// One for each remote access in the source.
std::vector<Race> findClusterRaces(const KernelTrace &Trace);

} // namespace warptidy

#endif
