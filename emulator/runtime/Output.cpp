#include "emulator/runtime/Output.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <utility>

namespace warptidy::emulator {
namespace {

constexpr int FindingsStatus = 66, UnsupportedStatus = 2;

using Line = std::pair<std::string_view, uint32_t>;

struct Place {
  Line Where;
  Fault Group;
  auto operator<=>(const Place &) const = default;
};

struct Finding {
  Fault Kind;
  std::vector<Remark> Remarks;
  /// Of a race: its memory, and the access that gives it its place.
  std::string Target;
  const Site *Access;
};

struct State {
  std::mutex Lock;
  std::map<Place, Finding> Findings;
  std::vector<Place> Unprinted;
  std::set<Line> RacingReads;
  std::string DeviceOutput;
};

State &state() {
  static State &Instance = *new State;
  return Instance;
}

Line lineOf(const Site *At) { return At ? Line(At->File, At->Line) : Line(); }

void print(const Site *At, const char *Level, const std::string &Message) {
  const std::string Where =
      At ? text(At->File, ":", At->Line, ":", At->Column) : "warptidy";
  std::fprintf(stderr, "%s: %s: %s\n", Where.c_str(), Level, Message.c_str());
}

/// A read that comes before the write it races with is not a second fault.
bool followsFromRace(const Place &At) {
  return (At.Group == Fault::UnwrittenShared ||
          At.Group == Fault::UnwrittenGlobal) &&
         state().RacingReads.contains(At.Where);
}

[[noreturn]] void leave(int Status) {
  std::fflush(nullptr);
  std::_Exit(Status);
}

} // namespace

std::string hex(uint64_t Value) {
  char Digits[24];
  std::snprintf(Digits, sizeof Digits, "0x%08lx", Value);
  return Digits;
}

bool mayBeNew(Fault Kind, const Site &At, const Site *Other) {
  using Key = std::tuple<Fault, const Site *, const Site *>;
  // dlopen has little room for thread-local data.
  static thread_local auto &Recent = *new std::array<Key, 61>();
  const uint64_t Hash =
      At.Id * 17 + (Other ? Other->Id : 0) * 5 + static_cast<unsigned>(Kind);
  const Key This(Kind, &At, Other);
  return std::exchange(Recent[Hash % Recent.size()], This) != This;
}

void report(Fault Kind, std::vector<Remark> Remarks, std::string Target) {
  const std::scoped_lock Guard(state().Lock);
  const bool IsRace = describe(Kind).IsDataRace;
  const Site *Access = Remarks[0].At;
  if (IsRace) {
    // The place of a race is its read, or the later of its two writes.
    Access = std::ranges::max(Access, Remarks[1].At, {}, [](const Site *Side) {
      return std::pair(!(Side->Flags & Site::Writes), lineOf(Side));
    });
    for (const Site *Side : {Remarks[0].At, Remarks[1].At})
      if (Side->Flags & Site::Reads)
        state().RacingReads.insert(lineOf(Side));
  }
  const Place At{lineOf(Access), IsRace ? Fault::GridRace : Kind};
  const auto [Entry, IsNew] = state().Findings.try_emplace(At);
  Finding &Kept = Entry->second;
  if (IsNew)
    state().Unprinted.push_back(At);
  if (IsNew || (Kept.Target == Target || Kept.Access == Access
                    ? Kept.Kind < Kind
                    : Access->Id < Kept.Access->Id))
    Kept = {Kind, std::move(Remarks), std::move(Target), Access};
}

void printNote(Fault Kind, const Remark &Note) {
  print(Note.At, "note", text(Note.Message, " [", describe(Kind).Name, "]"));
}

bool hasReported(Fault Kind) {
  const std::scoped_lock Guard(state().Lock);
  return std::ranges::any_of(state().Findings, [&](const auto &Entry) {
    return Entry.second.Kind == Kind;
  });
}

void printFindings() {
  const std::scoped_lock Guard(state().Lock);
  std::ranges::sort(state().Unprinted);
  for (const Place &At : std::exchange(state().Unprinted, {})) {
    if (followsFromRace(At))
      continue;
    const auto &[Kind, Remarks, Target, Access] = state().Findings[At];
    const Remark &Main = Remarks[0];
    print(Main.At, "warning",
          text(Main.Message, " [", describe(Kind).Name, "]"));
    for (size_t I = 1; I < Remarks.size(); ++I)
      print(Remarks[I].At, "note", Remarks[I].Message);
  }
}

void printFromDevice(const std::string &Text) {
  constexpr size_t Capacity = 1 << 20;
  std::unique_lock Guard(state().Lock);
  state().DeviceOutput += Text;
  if (state().DeviceOutput.size() < Capacity)
    return;
  Guard.unlock();
  flushDeviceOutput();
}

void flushDeviceOutput() {
  const std::scoped_lock Guard(state().Lock);
  const std::string Text = std::exchange(state().DeviceOutput, {});
  std::fwrite(Text.data(), 1, Text.size(), stdout);
}

void stop(const std::string &Message, const Site *At) {
  // The first thread to get here ends the process.
  static std::mutex Once;
  Once.lock();
  flushDeviceOutput();
  printFindings();
  print(At, "error", Message);
  leave(UnsupportedStatus);
}

void stopWithFindings() {
  flushDeviceOutput();
  printFindings();
  leave(FindingsStatus);
}

void finishOutputAtExit() {
  on_exit(
      [](int Status, void *) {
        flushDeviceOutput();
        if (Status == 0 && !state().Findings.empty())
          leave(FindingsStatus);
      },
      nullptr);
}

} // namespace warptidy::emulator
