#include "emulator/detectors/Unwritten.h"
#include "emulator/runtime/Output.h"
#include <algorithm>
#include <cassert>

namespace warptidy::emulator {
namespace {

// A mark that names a load has these bits, and above them the load's number.
constexpr Mark Computed = TaintComputed >> TaintMarkShift, FromShared = 2;
constexpr unsigned OriginShift = 2;

/// The loads that have met unwritten bytes, each with its first witness.
class Origins {
public:
  static Origins &all() {
    static Origins &Instance = *new Origins;
    return Instance;
  }

  Mark markOf(const AccessEvent &Access) {
    const std::scoped_lock Guard(Lock);
    Mark &Known = Numbers[{&Access.At, Access.IsShared}];
    // Once the numbers run out, further loads count as written.
    if (Known || Loads.size() >= UINT16_MAX >> OriginShift)
      return Known;
    Loads.push_back(
        {&Access.At,
         text(Access.By.describe(), " reads ", Access.describeTarget(),
              Access.IsShared ? ", which no thread of the block has written"
                              : ", which nothing has written")});
    return Known =
               Loads.size() << OriginShift | (Access.IsShared ? FromShared : 0);
  }

  Remark loadOf(Mark Origin) {
    assert(Origin >> OriginShift && "the mark names no load");
    const std::scoped_lock Guard(Lock);
    return Loads[(Origin >> OriginShift) - 1];
  }

private:
  std::mutex Lock;
  std::map<std::pair<const Site *, bool>, Mark> Numbers;
  std::vector<Remark> Loads;
};

bool isWhole(Taint Value, uint64_t Size) {
  return uint64_t(std::popcount(Value & TaintBytes)) >= Size;
}

void reportUse(const Lane &By, const Site &At, Mark Origin, const char *How) {
  static thread_local std::pair<const Site *, Mark> Last;
  if (std::exchange(Last, {&At, Origin}) == Last)
    return;
  const Fault Kind =
      Origin & FromShared ? Fault::UnwrittenShared : Fault::UnwrittenGlobal;
  Remark Load = Origins::all().loadOf(Origin);
  if (mayBeNew(Kind, *Load.At))
    report(Kind, {std::move(Load), {&At, text(By.describe(), " ", How)}});
}

} // namespace

void UnwrittenDetector::on(const BlockStart &Start) {
  Shared = Start.Started.Records.get();
  if (!Shared->Written.isTracked())
    Shared->Written.reset(Start.Started.SharedMemory.Size, Marks::Never);
  for (const auto &[Offset, Size] : Shared->Touched)
    Shared->Written.fill(Offset, Size, Marks::Never);
  Shared->Touched.clear();
  Carried.resize(Start.Started.Lanes.size());
}

void UnwrittenDetector::on(const TaintedUse &Use) {
  reportUse(Use.By, Use.At, Use.Value >> TaintMarkShift,
            Use.IsAddress ? "uses such a value in this address"
                          : "branches on such a value here");
}

Mark UnwrittenDetector::markRead(const AccessEvent &Access, size_t Byte) {
  // A library's own kernels load whole tiles, and know what to ignore.
  if (Access.At.Flags & Site::Library)
    return Marks::Written;
  const Mark Found = marksOf(Access).at(offsetOf(Access) + Byte);
  if (Found != Marks::Never)
    return Found;
  auto &[At, Origin] = RecentOrigins[Access.At.Id % RecentOrigins.size()];
  if (At != &Access.At || bool(Origin & FromShared) != Access.IsShared) {
    At = &Access.At;
    Origin = Origins::all().markOf(Access);
  }
  return Origin;
}

Taint UnwrittenDetector::load(const AccessEvent &Access) {
  if (Access.Size > TaintedBytesLimit)
    return 0;
  Taint Bytes = 0, Origin = 0;
  for (size_t Byte = 0; Byte < Access.Size; ++Byte)
    if (const Mark Found = markRead(Access, Byte)) {
      Bytes |= 1 << Byte;
      Origin = Found;
    }
  return Origin << TaintMarkShift | Bytes;
}

void UnwrittenDetector::store(const AccessEvent &Access, Taint Stored) {
  assert(!Stored || Access.Size <= TaintedBytesLimit);
  const Mark Origin = Stored >> TaintMarkShift;
  // What a block assigns from its shared memory is its result, even unchanged.
  const bool IsResult = Origin & Computed || (Origin & FromShared &&
                                              Access.At.Flags & Site::Assigns &&
                                              isWhole(Stored, Access.Size));
  if (IsResult && !Access.IsShared) {
    reportUse(Access.By, Access.At, Origin,
              "stores a result of such a value here");
    Stored = 0;
  }
  Marks &Target = marksOf(Access);
  markWritten(Access);
  for (size_t Byte = 0; Stored && Byte < Access.Size; ++Byte)
    if (Stored >> Byte & 1)
      Target.fill(offsetOf(Access) + Byte, 1, Origin);
}

void UnwrittenDetector::copy(const AccessEvent &Access) {
  std::vector<Mark> &Own = Carried[Access.By.Index];
  Own.clear();
  if (!marksOf(Access).areWritten(offsetOf(Access), Access.Size))
    for (size_t Byte = 0; Byte < Access.Size; ++Byte)
      Own.push_back(markRead(Access, Byte));
}

void UnwrittenDetector::paste(const AccessEvent &Access) {
  std::vector<Mark> &Own = Carried[Access.By.Index];
  store(Access, 0);
  for (size_t Byte = 0; Own.size() == Access.Size && Byte < Own.size(); ++Byte)
    if (Own[Byte] & Computed && !Access.IsShared)
      reportUse(Access.By, Access.At, Own[Byte],
                "stores a result of such a value here");
    else
      marksOf(Access).fill(offsetOf(Access) + Byte, 1, Own[Byte]);
  Own.clear();
}

Taint UnwrittenDetector::examine(const AccessEvent &Access) {
  const uint32_t Flags = Access.At.Flags;
  if (!(Flags & Site::Writes)) {
    if (!(Flags & Site::Copies))
      return load(Access);
    if (Flags & Site::Pastes)
      copy(Access);
  } else if (Flags & Site::Pastes) {
    paste(Access);
  } else if (!(Flags & Site::Reads)) {
    store(Access, Access.Stored);
  } else if (Flags & Site::Replaces) {
    const Taint Old = load(Access);
    store(Access, Access.Stored);
    return Old;
  } else {
    const Taint Used = Access.Stored ? Access.Stored : load(Access);
    // An atomic on a byte or a half swaps the word that it lies in.
    if (Flags & Site::Compares ? isWhole(Used, Access.Size) : Used != 0)
      reportUse(Access.By, Access.At, Used >> TaintMarkShift,
                "uses such a value in this atomic update");
    store(Access, 0);
  }
  return 0;
}

} // namespace warptidy::emulator
