// The GPUs that an experiment is compiled for: this machine's, or for a bundle
// all that it may meet.

#ifndef WARPTIDY_CONFIRM_GPUTARGETS_H
#define WARPTIDY_CONFIRM_GPUTARGETS_H

#include "confirm/job/Job.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace warptidy {

/// Oldest first. Each stands for the GPUs up to the next, and the last for all
/// later ones.
inline constexpr std::array<unsigned, 6> GpuArchitectures = {70, 75, 80,
                                                             86, 89, 90};

/// The one of these that stands for this machine's GPU. Fails with the reason
/// why there is none.
llvm::Expected<unsigned> findGpu();

/// Runs \p Compile in a process of its own, which may fail or crash.
device::GpuCode
compileApart(unsigned Architecture,
             llvm::function_ref<llvm::Error(device::GpuCode &)> Compile);

} // namespace warptidy

#endif
