// A stand-in for cutil_math.h of the CUDA SDK, for trees that lost it.
// The samples later renamed it.
#include <helper_math.h>
