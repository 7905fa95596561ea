// Sharing buffers and images with OpenGL, in the current and the early API.
// OpenGL's own header is included where it is installed.
#pragma once
#include <cuda_runtime.h>
#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#else
typedef unsigned int GLenum, GLuint;
#endif

extern "C" {
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *, GLuint,
                                         unsigned);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *, GLuint,
                                        GLenum, unsigned);
cudaError_t cudaGLSetGLDevice(int);
cudaError_t cudaGLRegisterBufferObject(GLuint);
cudaError_t cudaGLUnregisterBufferObject(GLuint);
cudaError_t cudaGLMapBufferObject(void **, GLuint);
cudaError_t cudaGLUnmapBufferObject(GLuint);
}
