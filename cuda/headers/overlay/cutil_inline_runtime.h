// A stand-in for a part of cutil_inline.h that code may include by name.
// It declares the whole.
#include <cutil_inline.h>
