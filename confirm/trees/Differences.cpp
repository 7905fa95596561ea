#include "confirm/trees/Differences.h"
#include "confirm/runner/Cells.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstring>
#include <optional>

namespace warptidy {

/// That of the first view, which is the kernel's first way to the buffer.
static std::string nameOfBuffer(const device::LaunchData &Launch,
                                size_t Buffer) {
  const auto First =
      std::ranges::find(Launch.Views, Buffer, &device::View::Buffer);
  return First == Launch.Views.end() ? "" : First->Name;
}

static std::optional<size_t> partnerOf(size_t Buffer,
                                       const device::LaunchData &Old,
                                       const device::LaunchData &New) {
  const std::string Name = nameOfBuffer(Old, Buffer);
  if (const auto Same = std::ranges::find(New.Views, Name, &device::View::Name);
      Same != New.Views.end())
    return Same->Buffer;
  // A parameter may have been renamed.
  if (Buffer < New.Buffers.size() &&
      Old.Buffers[Buffer].Symbol == New.Buffers[Buffer].Symbol)
    return Buffer;
  return std::nullopt;
}

/// Addresses differ from run to run; the offsets in their buffers do not.
static std::string withoutAddresses(const device::Blob &Data) {
  std::string Bytes = Data.Bytes;
  for (const device::Pointer &Each : Data.Pointers)
    std::memcpy(&Bytes[Each.At], &Each.Offset, sizeof Each.Offset);
  return Bytes;
}

static std::optional<device::Cell>
firstDifferentCell(const device::LaunchData &Launch, size_t Buffer,
                   const std::string &One, const std::string &Other,
                   double Tolerance) {
  for (size_t At = One == Other ? One.size() : 0; At < One.size(); ++At) {
    if (One[At] == Other[At])
      continue;
    device::Cell Found = cellAt(Launch, Buffer, At);
    if (differs(Found, One, Other, Tolerance))
      return Found;
    At = Found.Number.Offset + Found.Number.Size - 1;
  }
  return std::nullopt;
}

LaunchDifference compareLaunches(const device::LaunchData &Old,
                                 const device::LaunchData &New,
                                 double Tolerance) {
  LaunchDifference Result;
  for (const auto &[Index, Outcome] : llvm::enumerate(Old.Expected)) {
    const std::string Name = nameOfBuffer(Old, Index);
    const std::optional<size_t> Partner = partnerOf(Index, Old, New);
    if (!Partner || New.Expected[*Partner].Size != Outcome.Size) {
      Result.Omission =
          llvm::formatv("the new launch has no buffer '{0}' of {1} bytes", Name,
                        Outcome.Size);
      continue;
    }
    const std::string One = withoutAddresses(Outcome),
                      Other = withoutAddresses(New.Expected[*Partner]);
    const std::optional<device::Cell> Found =
        firstDifferentCell(Old, Index, One, Other, Tolerance);
    if (!Found)
      continue;
    const device::Member &Number = Found->Number;
    Result.Evidence =
        llvm::formatv("{0} is {1} in the old program and {2} in the new",
                      Found->Name, textOf(Number, One), textOf(Number, Other));
    Result.WasInInput = textOf(Number, Old.Buffers[Index].Bytes) !=
                        textOf(Number, New.Buffers[*Partner].Bytes);
    break;
  }
  return Result;
}

} // namespace warptidy
