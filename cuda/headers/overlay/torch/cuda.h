// A stand-in for a header of PyTorch.
#include <warptidy/torch/core.h>
