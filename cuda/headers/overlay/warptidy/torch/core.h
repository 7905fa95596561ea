// A stand-in for the part of PyTorch that needs no GPU. Most of PyTorch's
// headers lead here.
#pragma once
#if __cplusplus >= 201402L
// The names that the stand-ins lack are opaque.
#define __WARPTIDY_INCOMPLETE_LIBRARY

// An installed PyTorch may lack just the header that led here.
#if __has_include(<c10/macros/cmake_macros.h>)
#include <ATen/ATen.h>
#else
// Code relies on these, which PyTorch's headers include.
#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
#if __cplusplus >= 201703L
#include <optional>
#endif

namespace c10 {}
namespace at {
using namespace c10;
}
namespace torch {
using namespace at;
}

#include <warptidy/torch/macros.h>

#include <warptidy/torch/accessors.h>
#include <warptidy/torch/floats.h>

#include <warptidy/torch/dispatch.h>
#include <warptidy/torch/tensor.h>
#endif
#endif
