// What both preludes add once the runtime is declared: the parts that CUDA has
// removed, the parts of nvcc that Clang lacks, and nvcc's macros.
#pragma once

// nvcc's prelude brings these in, and code relies on it.
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

#include <warptidy/nvcc_builtins.h>
#include <warptidy/opaque.h>
#include <warptidy/removed_functions.h>
#if !defined(__WARPTIDY_TOOLKIT_H) || CUDART_VERSION >= 12000
#include <warptidy/texture_references.h>
#endif
#include <warptidy/nvcc_macros.h>
