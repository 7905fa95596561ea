// Tells HIP code that only AMD's compiler takes from HIP code that is also
// built for NVIDIA's GPUs, by its text.

#ifndef WARPTIDY_PROJECT_HIP_H
#define WARPTIDY_PROJECT_HIP_H

#include "project/SourceTree.h"

namespace warptidy {

/// What shows that no build of \p File is for NVIDIA's GPUs; or empty.
std::string whyHipOnly(SourceTree &Tree, const std::string &File);

/// Whether \p File always includes HIP's runtime, and it or its headers ask
/// whether that is NVIDIA's.
bool isPortableHip(SourceTree &Tree, const std::string &File);

} // namespace warptidy

#endif
