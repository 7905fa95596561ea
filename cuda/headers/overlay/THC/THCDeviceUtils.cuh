// A stand-in for a header of PyTorch.
#include <ATen/cuda/DeviceUtils.cuh>
