// The part of the C library that a kernel may call: printf, malloc, free and
// assert. The names and signatures are those of CUDA's system calls.
#pragma once

extern "C" {
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *, const char *, unsigned, const char *,
                             size_t);
static __device__ inline void __assert_fail(const char *__condition,
                                            const char *__file, unsigned __line,
                                            const char *__function) {
  __assertfail(__condition, __file, __line, __function, 1);
}
}

namespace std {
using ::free;
using ::malloc;
} // namespace std
