#include "emulator/detectors/Spaces.h"
#include "emulator/runtime/Guards.h"
#include "emulator/runtime/Output.h"
#include <cstring>
#include <sys/mman.h>

namespace warptidy::emulator {

bool isHostAddress(const void *Address) {
  unsigned char IsResident = 0;
  return !memory().find(Address) && !Pages::isReserved(Address) &&
         !mincore(std::bit_cast<void *>(uintptr_t(Address) & -PageBytes), 1,
                  &IsResident);
}

/// The argument, counted from 1, with the nearest pointer into the same kind of
/// memory at or below \p Address, and at most \p Reach away.
static std::optional<size_t> argumentBehind(const Launch &Work,
                                            const void *Address, size_t Reach) {
  std::optional<size_t> Nearest;
  for (size_t I = 0; I < Work.Kernel.ParameterCount; ++I)
    for (size_t At = 0; At + sizeof(void *) <= Work.Kernel.ParameterSizes[I];
         At += sizeof(void *)) {
      const void *Word = nullptr;
      std::memcpy(static_cast<void *>(&Word),
                  static_cast<const char *>(Work.Arguments[I]) + At,
                  sizeof Word);
      const size_t Distance = uintptr_t(Address) - uintptr_t(Word);
      if (Distance <= Reach && memory().find(Word) == memory().find(Address) &&
          (memory().find(Word) || isHostAddress(Word))) {
        Nearest = I + 1;
        Reach = Distance;
      }
    }
  return Nearest;
}

static void reportWrongSpace(const Lane &By, const Site &At,
                             const std::string &Deed, const void *Address,
                             size_t Reach) {
  const Launch &Work = *By.Owner->Work;
  const std::optional<size_t> Argument = argumentBehind(Work, Address, Reach);
  report(Fault::MemorySpace,
         {{&At, By.describe() + Deed},
          {Work.Where.site(),
           Argument ? text("the address comes from argument ", *Argument,
                           " of this launch of '", Work.Kernel.Name, "'")
                    : text("'", Work.Kernel.Name, "' is launched here")}});
}

void SpaceDetector::on(const ForeignAccess &Fault) {
  constexpr size_t LargestHostArray = size_t(1) << 32;
  const AccessEvent &Access = Fault.Access;
  const std::string Whose =
      Access.Within
          ? text("memory of device ", Access.Within->Device, ", and device ",
                 Access.By.Owner->Work->Device, " has no peer access to it")
          : "host memory that is neither pinned nor managed";
  reportWrongSpace(Access.By, Access.At,
                   text(" ", Access.verb(), " ", Access.describeTarget(),
                        ", which is ", Whose),
                   Access.Address, Access.Within ? SIZE_MAX : LargestHostArray);
}

void SpaceDetector::on(const ForeignCall &Fault) {
  const std::string Deed = " calls address " + hex(uintptr_t(Fault.Target));
  if (isHostAddress(Fault.Target))
    reportWrongSpace(Fault.By, Fault.At,
                     Deed + ", which is the host's and not a device function",
                     Fault.Target, 0);
  else
    report(Fault::OutOfBounds, {{&Fault.At, Fault.By.describe() + Deed +
                                                ", which is not a function"}});
}

} // namespace warptidy::emulator
