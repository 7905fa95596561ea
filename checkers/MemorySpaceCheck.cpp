// Host memory that a kernel uses, and device memory that the host uses.

#include "checkers/common/HostFaultCheck.h"
#include "checkers/common/Registration.h"
#include "cuda/Faults.h"
#include "llvm/Support/FormatVariadic.h"

namespace warptidy {
namespace {

class MemorySpaceCheck : public HostFaultCheck {
public:
  static constexpr llvm::StringRef CheckName =
      describe(Fault::MemorySpace).Name;
  using HostFaultCheck::HostFaultCheck;

private:
  std::optional<Finding> word(const HostFault &Fault) const override {
    if (Fault.Kind == HostFault::StreamRace)
      return std::nullopt;
    const std::string Named =
        Fault.Name.empty() ? "" : " ('" + Fault.Name + "')";
    const char *Verb = Fault.By.Writes ? "writes" : "reads";
    Finding Found = begin(
        Fault,
        Fault.Kind == HostFault::HostUsesDeviceMemory
            ? llvm::formatv("the host {0} device memory{1}", Verb, Named).str()
            : llvm::formatv("{0} {1} through argument {2}, which is "
                            "host memory{3} that is neither pinned nor "
                            "managed",
                            nameOf(Fault.By), Verb, *Fault.Number + 1, Named)
                  .str());
    Found.Fix = Repair::none("the data must be copied, passed by value or "
                             "managed, and that is the program's choice");
    return Found;
  }
};

const Registration<MemorySpaceCheck>
    MemorySpaceRegistration({CheckTraits::Host, CheckTraits::DetectedInRun});

} // namespace
} // namespace warptidy
