// A stand-in for cutil_gl_inline.h of the CUDA SDK, for trees that lost it.
// It adds the choice of a device for OpenGL.
#pragma once
#include <cuda_gl_interop.h>
#include <cutil_inline.h>

int cutilGLDeviceInit(int, char **);
int cutilChooseCudaGLDevice(int, char **);
