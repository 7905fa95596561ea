// Host code, a copy or a kernel that touches memory which queued work uses.

#include "checkers/common/HostFaultCheck.h"
#include "checkers/common/Registration.h"
#include "cuda/Faults.h"
#include "llvm/Support/FormatVariadic.h"

namespace warptidy {
namespace {

class StreamRaceCheck : public HostFaultCheck {
public:
  static constexpr llvm::StringRef CheckName = describe(Fault::StreamRace).Name;
  using HostFaultCheck::HostFaultCheck;

private:
  std::optional<Finding> word(const HostFault &Fault) const override {
    if (Fault.Kind != HostFault::StreamRace)
      return std::nullopt;
    Finding Found = begin(
        Fault,
        llvm::formatv(
            "{0} {1} {2} of {3} while {4}, {5}, may be {6} it",
            nameOf(Fault.By), Fault.By.Writes ? "writes" : "reads",
            Fault.Number ? "byte " + std::to_string(*Fault.Number) : "part",
            Fault.Name.empty() ? "an allocation" : "'" + Fault.Name + "'",
            nameOf(Fault.Earlier),
            Fault.By.Work ? "which is in another stream"
                          : "which it has not waited for",
            Fault.Earlier.Writes ? "writing" : "reading"));
    Found.Fix = Repair::none(
        Fault.By.Work ? "whether the two belong in one stream, or need an "
                        "event, is the program's choice"
                      : "where the host should wait, and how it handles an "
                        "error there, is the program's choice");
    return Found;
  }
};

const Registration<StreamRaceCheck>
    StreamRaceRegistration({CheckTraits::Host, CheckTraits::DetectedInRun});

} // namespace
} // namespace warptidy
