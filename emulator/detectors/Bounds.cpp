#include "emulator/detectors/Bounds.h"
#include "emulator/runtime/Output.h"

namespace warptidy::emulator {

std::string AccessEvent::describeTarget() const {
  if (IsShared)
    return program().describeShared(sharedOffset()) +
           (Neighbour
                ? " in " + Neighbour->Work->describeBlock(Neighbour->Index)
                : "");
  return Within ? Within->describe(Address)
                : "address " + hex(uintptr_t(Address));
}

std::string AccessEvent::nameTarget() const {
  if (!IsShared)
    return hex(uintptr_t(Within->Begin));
  // The description ends with the name of the variable.
  const std::string Byte = program().describeShared(sharedOffset());
  return Byte.substr(Byte.find(" of ") + 1);
}

void BoundsDetector::reportAccess(const AccessEvent &Access) {
  if (!mayBeNew(Fault::OutOfBounds, Access.At))
    return;
  const char *Why = Access.IsShared || Access.Within
                        ? ", which is out of bounds"
                        : ", which is not device memory";
  report(Fault::OutOfBounds,
         {{&Access.At,
           text(Access.By.describe(), " ", Access.verb(), " ", Access.Size,
                Access.Size == 1 ? " byte at " : " bytes at ",
                Access.describeTarget(), Why)}});
}

void BoundsDetector::on(const WideShift &Shift) {
  if (!(Shift.At.Flags & Site::Library) &&
      mayBeNew(Fault::ShiftRange, Shift.At))
    report(Fault::ShiftRange,
           {{&Shift.At, text(Shift.By.describe(), " shifts a ", Shift.Width,
                             "-bit value by ", Shift.Count,
                             "; a GPU clamps the count and a CPU wraps it")}});
}

void BoundsDetector::on(const Misalignment &Fault) {
  report(Fault::OutOfBounds,
         {{&Fault.At,
           text(Fault.By.describe(), " uses an address that is not aligned to ",
                Fault.Bytes, " bytes")}});
}

void BoundsDetector::on(const BadCopySize &Fault) {
  const Transfer &Moved = Fault.Moved;
  report(Fault::OutOfBounds,
         {{&Fault.At,
           text(Fault.By.describe(), " starts a copy of ", Moved.Size, " bytes",
                Moved.Used > Moved.Size
                    ? text(" with a source size of ", Moved.Used)
                    : ", which is no multiple of 16")}});
}

void BoundsDetector::on(const StackOverflow &Fault) {
  report(Fault::OutOfBounds,
         {{&Fault.At, Fault.By.describe() +
                          " overflows its stack; see cudaLimitStackSize"}});
}

void BoundsDetector::on(const BadFree &Fault) {
  report(Fault::OutOfBounds,
         {{&Fault.At, Fault.By.describe() +
                          " frees memory that is not, or no longer, allocated "
                          "by a kernel"}});
}

} // namespace warptidy::emulator
