// A launch that the device refuses.

#include "analysis/host/Functions.h"
#include "analysis/launches/RefusedLaunches.h"
#include "checkers/common/HostCheck.h"
#include "checkers/common/Registration.h"
#include "checkers/common/RunObserver.h"
#include "cuda/Faults.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace warptidy {
namespace {

class LaunchLimitsCheck : public HostCheck {
public:
  static constexpr llvm::StringRef CheckName =
      describe(Fault::LaunchLimits).Name;
  using HostCheck::HostCheck;

private:
  void checkUnit(ASTContext &AST, UnseenCode &) override {
    RunObserver *Observer = RunObserver::current();
    for (const RefusedLaunch &Fault :
         findRefusedLaunches(AST, Observer ? Observer->facts() : UnitFacts())) {
      Finding Found;
      Found.Loc = Fault.Where->getBeginLoc();
      Found.Message = formatv("the launch of '{0}' is refused: {1}",
                              Fault.Kernel->getNameAsString(), reasonOf(Fault));
      Found.Level = Severity::High;
      Found.Function = Fault.Enclosing ? functionName(*Fault.Enclosing) : "";
      Found.Fix = Repair::none(
          Fault.Kind == RefusedLaunch::NoOptIn
              ? "the opt-in fails on some GPUs, and what to do then is the "
                "program's choice"
              : "another shape may not suit the kernel");
      report(Found, AST);
    }
  }

  static std::string reasonOf(const RefusedLaunch &Fault) {
    const auto [Kind, Where, Kernel, Enclosing, Asked, Limit, Axis] = Fault;
    const char *Shape = Kind == RefusedLaunch::GridExtent ? "grid" : "block";
    switch (Kind) {
    case RefusedLaunch::Threads:
    case RefusedLaunch::LaunchBounds:
      return formatv("its block has {0} threads, and {1} {2}", Asked,
                     Kind == RefusedLaunch::Threads
                         ? "a device allows"
                         : "its __launch_bounds__ allow",
                     Limit);
    case RefusedLaunch::BlockExtent:
    case RefusedLaunch::GridExtent:
      return formatv("its {0} has the extent {1} in {2}, and a device allows 1 "
                     "to {3}",
                     Shape, Asked, "xyz"[Axis], Limit);
    case RefusedLaunch::SharedMemory:
      return formatv("it needs {0} bytes of shared memory, and the target "
                     "allows {1}",
                     Asked, Limit);
    case RefusedLaunch::NoOptIn:
      return formatv("it needs {0} bytes of shared memory, and nothing raises "
                     "the limit of {1} with "
                     "cudaFuncAttributeMaxDynamicSharedMemorySize",
                     Asked, Limit);
    }
    llvm_unreachable("unknown limit");
  }
};

const Registration<LaunchLimitsCheck>
    LaunchLimitsRegistration({CheckTraits::Host, CheckTraits::DetectedInRun});

} // namespace
} // namespace warptidy
