// The harm that a fault does on current hardware.

#ifndef WARPTIDY_CUDA_SEVERITY_H
#define WARPTIDY_CUDA_SEVERITY_H

namespace warptidy {

enum class Severity { Low, Medium, High };

} // namespace warptidy

#endif
