#include "analysis/streams/HostState.h"

namespace warptidy {

HostValue HostValue::moved(std::optional<int64_t> Bytes) const {
  if (Kind != Pointer)
    return {};
  return {Pointer,
          Number && Bytes ? std::optional(wrappingAdd(*Number, *Bytes))
                          : std::nullopt,
          Target};
}

bool QueuedWork::precedes(const StreamClock &Clock) const {
  const auto Last = Clock.find(Stream);
  return Last != Clock.end() && Number <= Last->second;
}

static void advance(StreamClock &Clock, const StreamClock &Other) {
  for (const auto &[Stream, Number] : Other)
    Clock[Stream] = std::max(Clock[Stream], Number);
}

HostValue HostState::load(HostValue Address) const {
  if (!Address.Target || !Address.Number)
    return {};
  const auto Cell = Cells.find({Address.Target, *Address.Number});
  return Cell == Cells.end() ? HostValue() : Cell->second;
}

void HostState::store(HostValue Address, HostValue Content) {
  if (!Address.Target)
    forgetEscaped();
  else if (!Address.Number)
    forget(Address.Target);
  const bool IsKept =
      Address.Target && Address.Number && Address.Target->KeepsCells;
  if (!IsKept || Address.Target->HasEscaped)
    escape(Content);
  if (IsKept && Content.Kind != HostValue::Unknown)
    Cells[{Address.Target, *Address.Number}] = Content;
  else if (IsKept)
    Cells.erase({Address.Target, *Address.Number});
}

static auto cellsOf(auto &Cells, Buffer *Target) {
  return llvm::make_range(Cells.lower_bound({Target, Interval::Least}),
                          Cells.upper_bound({Target, Interval::Most}));
}

void HostState::escape(HostValue Pointer) {
  if (Pointer.Target && !std::exchange(Pointer.Target->HasEscaped, true))
    for (const auto &[Place, Content] : cellsOf(Cells, Pointer.Target))
      escape(Content);
}

void HostState::drop(Buffer *Variable) {
  const auto Own = cellsOf(Cells, Variable);
  Cells.erase(Own.begin(), Own.end());
}

void HostState::forget(Buffer *Target) {
  for (const auto &[Place, Content] : cellsOf(Cells, Target))
    escape(Content);
  drop(Target);
}

void HostState::forgetEscaped() {
  std::erase_if(Cells,
                [](const auto &Cell) { return Cell.first.first->HasEscaped; });
}

void HostState::runUnseen() {
  forgetEscaped();
  Pending.clear();
}

StreamClock HostState::startOf(std::optional<int64_t> Stream) const {
  StreamClock Clock = Floor;
  for (const auto &[Other, Theirs] : Streams)
    if (!Stream || Other == Stream ||
        (Stream == LegacyStream && isBlocking(Other)) ||
        (Other == LegacyStream && isBlocking(*Stream)))
      advance(Clock, Theirs);
  return Clock;
}

void HostState::order(std::optional<int64_t> Stream, const StreamClock &After) {
  advance(Stream ? Streams[*Stream] : Floor, After);
}

void HostState::enqueue(std::optional<int64_t> Stream, unsigned Number,
                        std::vector<Touch> Touches) {
  order(Stream, startOf(Stream));
  // Work in a stream that is not known precedes all that is enqueued later, and
  // so races only with the host.
  const int64_t Key = Stream.value_or(Interval::Most);
  order(Stream, {{Key, Number}});
  if (!Touches.empty())
    Pending.push_back(
        {Key, Number,
         std::make_shared<std::vector<Touch>>(std::move(Touches))});
}

void HostState::waitFor(const StreamClock &Clock) {
  std::erase_if(Pending,
                [&](const QueuedWork &Each) { return Each.precedes(Clock); });
}

bool HostState::join(const HostState &Other) {
  bool HasChanged = false;
  std::vector<HostValue> Lost;
  for (const auto &[Place, Theirs] : Other.Cells)
    if (const auto Own = Cells.find(Place);
        Own == Cells.end() || Own->second.Target != Theirs.Target)
      Lost.push_back(Theirs);
  for (auto Cell = Cells.begin(); Cell != Cells.end();) {
    HostValue &Own = Cell->second;
    const HostValue Theirs =
        Other.load({HostValue::Pointer, Cell->first.second, Cell->first.first});
    if (Own.Target && Own.Target == Theirs.Target) {
      HasChanged |= Own.Number && Own != Theirs;
      Own = Own == Theirs ? Own : Own.moved(std::nullopt);
    } else if (Own != Theirs) {
      HasChanged = true;
      Lost.push_back(Own);
      Cell = Cells.erase(Cell);
      continue;
    }
    ++Cell;
  }
  for (const HostValue Each : Lost)
    escape(Each);

  std::erase_if(Pending, [&](const QueuedWork &Own) {
    return !std::ranges::binary_search(Other.Pending, Own.Number, {},
                                       &QueuedWork::Number);
  });
  for (const auto &[Stream, Clock] : Other.Streams)
    advance(Streams[Stream], Clock);
  for (const auto &[Event, Clock] : Other.Events)
    advance(Events[Event], Clock);
  advance(Floor, Other.Floor);
  return HasChanged;
}

} // namespace warptidy
