// The calls that mark what a profiler should record.
// They return a runtime status.
#pragma once
#include <driver_types.h>

extern "C" {
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
}
