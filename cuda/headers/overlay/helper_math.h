// A stand-in for helper_math.h of the CUDA samples, for trees that lost it.
// `fix` writes the same text into them.
#include <warptidy/sdk_math.h>
