#include "confirm/runner/LoadedLaunch.h"
#include "confirm/runner/Cells.h"
#include <cstring>

namespace warptidy::device {
LoadedLaunch::LoadedLaunch(const LaunchData &Launch) : Launch(Launch) {
  for (const Blob &Each : Launch.Buffers)
    Addresses.push_back(Each.Symbol.empty()
                            ? backend::allocate(Each.Size)
                            : backend::variable(Each.Symbol).value_or(0));
  Initial = expand(Launch.Buffers);
}

std::string LoadedLaunch::expand(const Blob &Data) const {
  std::string Pattern = Data.Bytes;
  for (const Pointer &Each : Data.Pointers) {
    const backend::Address Target = Addresses[Each.Buffer] + Each.Offset;
    std::memcpy(&Pattern[Each.At], &Target, sizeof Target);
  }
  std::string Whole = Pattern.empty() ? std::string(1, '\0') : Pattern;
  while (Whole.size() < Data.Size)
    Whole += Whole;
  Whole.resize(Data.Size);
  return Whole;
}

Contents LoadedLaunch::expand(const std::vector<Blob> &Blobs) const {
  Contents All(Blobs.size());
  for (size_t I = 0; I < Blobs.size(); ++I)
    if (Addresses[I])
      All[I] = expand(Blobs[I]);
  return All;
}

void LoadedLaunch::reset() const {
  for (size_t I = 0; I < Initial.size(); ++I)
    if (!Initial[I].empty())
      backend::write(Addresses[I], Initial[I].data(), Initial[I].size());
}

void LoadedLaunch::run(const Shape &Grid, uint64_t SharedBytes) const {
  Contents Values;
  Values.reserve(Launch.Arguments.size());
  std::vector<void *> Arguments;
  Arguments.reserve(Launch.Arguments.size());
  for (const Blob &Each : Launch.Arguments)
    Arguments.push_back(Values.emplace_back(expand(Each)).data());
  backend::launch(Grid, Launch.Block, SharedBytes, Arguments);
}

Contents LoadedLaunch::contents() const {
  Contents All = Initial;
  for (size_t I = 0; I < All.size(); ++I)
    if (!All[I].empty())
      backend::read(All[I].data(), Addresses[I], All[I].size());
  return All;
}

std::optional<std::pair<std::string, std::string>>
LoadedLaunch::firstDifference(const Contents &One, const Contents &Other,
                              double Tolerance) const {
  for (size_t I = 0; I < One.size(); ++I) {
    const std::string &A = One[I], &B = Other[I];
    for (size_t At = A == B ? A.size() : 0; At < A.size(); ++At) {
      if (A[At] == B[At])
        continue;
      const Cell Found = cellAt(Launch, I, At);
      if (differs(Found, A, B, Tolerance))
        return std::pair(Found.Name + " is " + textOf(Found.Number, A),
                         textOf(Found.Number, B));
      At = Found.Number.Offset + Found.Number.Size - 1;
    }
  }
  return std::nullopt;
}

std::optional<std::string>
LoadedLaunch::elementAt(backend::Address Place) const {
  for (size_t I = 0; I < Addresses.size(); ++I)
    if (Place - Addresses[I] < Initial[I].size())
      return cellAt(Launch, I, Place - Addresses[I]).Name;
  return std::nullopt;
}

} // namespace warptidy::device
