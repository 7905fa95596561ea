#include "cuda/Libraries.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warptidy {
namespace {

struct Library {
  /// How its functions begin, and its status type less any `_t` or `_enum`.
  StringLiteral Prefix, Status;
};

constexpr Library Libraries[] = {
    {"cuda", "cudaError"},
    {"cu", "CUresult"},
    {"cublas", "cublasStatus"},
    {"cudnn", "cudnnStatus"},
    {"cudss", "cudssStatus"},
    {"cufft", "cufftResult"},
    {"cupti", "CUptiResult"},
    {"curand", "curandStatus"},
    {"cusolver", "cusolverStatus"},
    {"cusparse", "cusparseStatus"},
    {"cutensor", "cutensorStatus"},
    {"nccl", "ncclResult"},
    {"nppi", "NppStatus"},
    {"npps", "NppStatus"},
    {"nvJitLink", "nvJitLinkResult"},
    {"nvjpeg", "nvjpegStatus"},
    {"nvml", "nvmlReturn"},
    {"nvrtc", "nvrtcResult"},
    {"nvvm", "nvvmResult"},
};

} // namespace

bool isCudaName(StringRef Name) {
  return any_of(Libraries, [&](const Library &Each) {
    return Name.size() > Each.Prefix.size() && Name.starts_with(Each.Prefix) &&
           isUpper(Name[Each.Prefix.size()]);
  });
}

bool namesStatusType(StringRef Name) {
  if (!Name.consume_back("_t"))
    Name.consume_back("_enum");
  return any_of(Libraries,
                [&](const Library &Each) { return Each.Status == Name; });
}

StringRef withoutPerThreadSuffix(StringRef Name) {
  if (!Name.consume_back("_ptsz"))
    Name.consume_back("_ptds");
  return Name;
}

} // namespace warptidy
