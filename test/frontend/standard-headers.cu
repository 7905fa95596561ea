// Other versions of the C++ library bring <tuple> and <functional> along with other headers.
// RUN: warptidy check --cuda-path none %s | grep '1 kernel analysed.*1 file analysed'

std::function<void()> Callback;
constexpr auto shape() { return std::make_tuple(4, 8); }
__global__ void fill(int *out) { out[threadIdx.x] = std::get<1>(shape()); }
