// A part of the runtime that code may include by name.
// The prelude has declared its contents already.
#include <cuda_runtime.h>
