// The intrinsics that Clang's resource headers leave to the toolkit: address
// spaces, dot products, dependent launches, and the votes' short names.
#pragma once

#define __WARPTIDY_DEVICE static __device__ __forceinline__

__WARPTIDY_DEVICE unsigned __isGlobal(const void *__p) {
  return __nvvm_isspacep_global(__p);
}
__WARPTIDY_DEVICE size_t __cvta_generic_to_global(const void *__p) {
  return (size_t)(__attribute__((address_space(1))) void *)__p;
}
__WARPTIDY_DEVICE void *__cvta_global_to_generic(size_t __p) {
  return (void *)(__attribute__((address_space(1))) void *)__p;
}
__WARPTIDY_DEVICE unsigned __isShared(const void *__p) {
  return __nvvm_isspacep_shared(__p);
}
__WARPTIDY_DEVICE size_t __cvta_generic_to_shared(const void *__p) {
  return (size_t)(__attribute__((address_space(3))) void *)__p;
}
__WARPTIDY_DEVICE void *__cvta_shared_to_generic(size_t __p) {
  return (void *)(__attribute__((address_space(3))) void *)__p;
}
__WARPTIDY_DEVICE unsigned __isConstant(const void *__p) {
  return __nvvm_isspacep_const(__p);
}
__WARPTIDY_DEVICE size_t __cvta_generic_to_constant(const void *__p) {
  return (size_t)(__attribute__((address_space(4))) void *)__p;
}
__WARPTIDY_DEVICE void *__cvta_constant_to_generic(size_t __p) {
  return (void *)(__attribute__((address_space(4))) void *)__p;
}
__WARPTIDY_DEVICE unsigned __isLocal(const void *__p) {
  return __nvvm_isspacep_local(__p);
}
__WARPTIDY_DEVICE size_t __cvta_generic_to_local(const void *__p) {
  return (size_t)(__attribute__((address_space(5))) void *)__p;
}
__WARPTIDY_DEVICE void *__cvta_local_to_generic(size_t __p) {
  return (void *)(__attribute__((address_space(5))) void *)__p;
}

#define __WARPTIDY_DOT_PRODUCTS(__T, __Bytes, __Halves)                        \
  __WARPTIDY_DEVICE __T __dp4a(__Bytes __a, __Bytes __b, __T __sum) {          \
    return unsigned(__sum) + __a.x * __b.x + __a.y * __b.y + __a.z * __b.z +   \
           __a.w * __b.w;                                                      \
  }                                                                            \
  __WARPTIDY_DEVICE __T __dp2a_lo(__Halves __a, __Bytes __b, __T __sum) {      \
    return unsigned(__sum) + __a.x * __b.x + __a.y * __b.y;                    \
  }                                                                            \
  __WARPTIDY_DEVICE __T __dp2a_hi(__Halves __a, __Bytes __b, __T __sum) {      \
    return unsigned(__sum) + __a.x * __b.z + __a.y * __b.w;                    \
  }                                                                            \
  __WARPTIDY_DEVICE __T __dp4a(__T __a, __T __b, __T __sum) {                  \
    return __dp4a(__builtin_bit_cast(__Bytes, __a),                            \
                  __builtin_bit_cast(__Bytes, __b), __sum);                    \
  }                                                                            \
  __WARPTIDY_DEVICE __T __dp2a_lo(__T __a, __T __b, __T __sum) {               \
    return __dp2a_lo(__builtin_bit_cast(__Halves, __a),                        \
                     __builtin_bit_cast(__Bytes, __b), __sum);                 \
  }                                                                            \
  __WARPTIDY_DEVICE __T __dp2a_hi(__T __a, __T __b, __T __sum) {               \
    return __dp2a_hi(__builtin_bit_cast(__Halves, __a),                        \
                     __builtin_bit_cast(__Bytes, __b), __sum);                 \
  }
__WARPTIDY_DOT_PRODUCTS(int, char4, short2)
__WARPTIDY_DOT_PRODUCTS(unsigned, uchar4, ushort2)
#undef __WARPTIDY_DOT_PRODUCTS

__WARPTIDY_DEVICE void cudaGridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;");
}
__WARPTIDY_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}

__WARPTIDY_DEVICE bool any(bool __vote) { return __any(__vote); }
__WARPTIDY_DEVICE bool all(bool __vote) { return __all(__vote); }
__WARPTIDY_DEVICE unsigned ballot(bool __vote) { return __ballot(__vote); }
__WARPTIDY_DEVICE int syncthreads_count(bool __vote) {
  return __syncthreads_count(__vote);
}
__WARPTIDY_DEVICE bool syncthreads_and(bool __vote) {
  return __syncthreads_and(__vote);
}
__WARPTIDY_DEVICE bool syncthreads_or(bool __vote) {
  return __syncthreads_or(__vote);
}
#undef __WARPTIDY_DEVICE
