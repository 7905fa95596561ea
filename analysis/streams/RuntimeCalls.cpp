// What launches and the calls of the CUDA runtime do to memory and to the order
// of work. docs/checks/cuda-stream-race.md has the rules.

#include "analysis/Syntax.h"
#include "analysis/launches/Chevrons.h"
#include "analysis/streams/HostRun.h"
#include "cuda/Libraries.h"

using namespace clang;

namespace warptidy {

void HostRun::report(HostFault::KindTy Kind, const Toucher &By,
                     const Buffer &Target, std::optional<int64_t> Number,
                     const Toucher &Earlier) {
  if (!IsTentative)
    Unit.Found.push_back(
        {Kind, By, Top->Function, Target.Origin, Target.Name, Number, Earlier});
}

void HostRun::checkAgainst(const Touch &New, const StreamClock &Over) {
  // The later uses of one piece of work only follow from the first.
  std::erase_if(Now->Pending, [&](const QueuedWork &Work) {
    return !Work.precedes(Over) &&
           llvm::any_of(*Work.Touches, [&](const Touch &Old) {
             const Interval Both = Old.Bytes.meet(New.Bytes);
             if (Old.Target != New.Target || Both.empty() ||
                 !(Old.By.Writes || New.By.Writes) ||
                 (Old.IsStrong && New.IsStrong) ||
                 (Old.IsSomewhere && (New.IsSomewhere || Both != Old.Bytes)) ||
                 (New.IsSomewhere && Both != New.Bytes))
               return false;
             report(HostFault::StreamRace, New.By, *New.Target,
                    Old.IsSomewhere || New.IsSomewhere
                        ? std::nullopt
                        : std::optional(Both.Low),
                    Old.By);
             return true;
           });
  });
}

void HostRun::touchOnHost(HostValue Address, int64_t Size, bool Writes,
                          const Expr &Where) {
  if (!Now || !Address.Target)
    return;
  const Toucher Host{&Where, nullptr, Writes};
  if (Address.Target->Kind == Buffer::Device)
    report(HostFault::HostUsesDeviceMemory, Host, *Address.Target, 0);
  else if (Address.Number && Address.Target->Kind >= Buffer::Pinned)
    checkAgainst({Address.Target,
                  {*Address.Number, wrappingAdd(*Address.Number, Size - 1)},
                  Host},
                 {});
}

static std::optional<int64_t> streamOf(HostValue Handle) {
  constexpr int64_t NamedLegacy = 1;
  if (Handle.integer() == 0 || Handle.integer() == NamedLegacy)
    return HostState::LegacyStream;
  return Handle.Kind == HostValue::Stream ? Handle.Number : std::nullopt;
}

void HostRun::enqueue(HostValue Handle, std::vector<Touch> Touches) {
  const std::optional<int64_t> Stream = streamOf(Handle);
  if (IsCapturing)
    return;
  const StreamClock Over = Now->startOf(Stream);
  for (const Touch &Each : Touches)
    checkAgainst(Each, Over);
  Now->enqueue(Stream, ++Works, std::move(Touches));
}

void HostRun::launch(const CUDAKernelCallExpr &Call, Values Arguments) {
  const ArrayRef<const Expr *> Config = chevronsOf(Call);
  if (Config.size() < 4) {
    callUnseen({}, Arguments);
    return;
  }
  const HostValue Stream = evaluate(Config[3]);
  const FunctionDecl *Kernel = nullptr;
  if (!Now)
    return;
  // Only two streams, or memory that the host reaches, can make a fault.
  const bool Matters = any_of(Arguments, [&](HostValue Each) {
    return Each.Target && (Each.Target->Kind == Buffer::Device
                               ? Streams > 0
                               : Each.Target->Kind != Buffer::Unknown);
  });
  if (!Matters || !Call.getDirectCallee() ||
      !Call.getDirectCallee()->getBody(Kernel) || Kernel->isInvalidDecl())
    return enqueue(Stream, {});

  Launch Start;
  std::array<unsigned, 3> Extents;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Extents[Axis] = std::clamp<int64_t>(
        Unit.Host.evaluate(Config[1], Axis, {}).single().value_or(1), 1,
        MaxBlockThreads);
  Start.Block = {Extents[0], Extents[1], Extents[2]};
  if (Start.Block.volume() > MaxBlockThreads)
    return;
  for (const HostValue Each : Arguments)
    Start.Arguments.push_back({Each.integer(), std::nullopt});
  const auto [Known, IsNew] = Unit.Footprints.try_emplace({Kernel, Start});
  if (IsNew)
    Known->second = footprintOf(*Kernel, Start);

  std::vector<Touch> Touches;
  for (const ArgumentUse &Use : Known->second) {
    const HostValue Pointer =
        Use.Argument < Arguments.size() ? Arguments[Use.Argument] : HostValue();
    const Toucher By{&Call, Kernel, Use.Writes, Use.Where};
    if (!Pointer.Target)
      continue;
    if (Pointer.Target->Kind == Buffer::Pageable && !Unit.MayShareHostMemory)
      report(HostFault::KernelUsesHostMemory, By, *Pointer.Target,
             Use.Argument);
    else if (Pointer.Number && Use.Bytes)
      Touches.push_back({Pointer.Target,
                         *Use.Bytes + Interval::of(*Pointer.Number), By,
                         Use.IsStrong});
    else if (const std::optional<int64_t> Size = Pointer.Target->Size)
      Touches.push_back({Pointer.Target,
                         {0, *Size - 1},
                         By,
                         Use.IsStrong,
                         /*IsSomewhere=*/true});
  }
  enqueue(Stream, std::move(Touches));
}

/// A copy or a fill.
void HostRun::transfer(const CallExpr &Call, StringRef Name, Values Arguments) {
  const bool IsAsync = Name.consume_back("Async"),
             Copies = Name == "cudaMemcpy";
  const HostValue Stream = IsAsync ? Arguments.back() : HostValue::of(0);
  const auto KindOf = [&](unsigned Index) {
    const Buffer *Target = Arguments[Index].Target;
    return Target ? Target->Kind : Buffer::Unknown;
  };
  const Buffer::KindTy To = KindOf(0), From = Copies ? KindOf(1) : To;
  std::vector<Touch> Touches;
  for (unsigned Index = 0; Index < (Copies ? 2 : 1); ++Index)
    if (const HostValue Place = Arguments[Index];
        KindOf(Index) >= Buffer::Pinned && Place.Number)
      Touches.push_back({Place.Target,
                         Interval{0, Arguments[2].integer().value_or(1) - 1} +
                             Interval::of(*Place.Number),
                         {&Call, Call.getDirectCallee(), Index == 0}});
  enqueue(Stream, std::move(Touches));
  if (Buffer *Filled = Arguments[0].Target)
    Now->forget(Filled);
  constexpr int64_t DeviceToHost = 2;
  const bool IsFromDevice =
      Copies && Arguments.size() > 3 && Arguments[3].integer() == DeviceToHost;
  const bool StaysOnDevice = To == Buffer::Device && From == Buffer::Device;
  const bool IsQueued =
      To >= Buffer::Pinned &&
      (From >= Buffer::Pinned || (From == Buffer::Unknown && IsFromDevice) ||
       (From == Buffer::Pageable && To == Buffer::Device));
  if (IsAsync ? !IsQueued : !StaysOnDevice)
    Now->waitFor(Now->startOf(streamOf(Stream)));
}

void HostRun::callRuntime(const CallExpr &Call, StringRef Name,
                          Values Arguments) {
  Name = withoutPerThreadSuffix(Name);
  const auto Is = [&](size_t Least, std::initializer_list<StringRef> Names) {
    return Arguments.size() >= Least && llvm::is_contained(Names, Name);
  };
  const auto Allocate = [&](Buffer::KindTy Kind) {
    const HostValue Holder = Arguments[0];
    touchOnHost(Holder, sizeof(void *), true, *Call.getArg(0));
    const bool IsVariable = Holder.Target && Holder.Number == 0 &&
                            !anyPart(Call.getArg(0), llvm::IsaPred<MemberExpr>);
    const HostValue Memory = allocate(
        Kind, Call.getBeginLoc(), IsVariable ? Holder.Target->Name : "", false);
    Memory.Target->Size = Arguments[1].integer();
    Now->store(Holder, Memory);
  };
  const auto ClockOf = [&](HostValue Event) {
    return Event.Kind == HostValue::Event ? Now->Events[*Event.Number]
                                          : Now->startOf(std::nullopt);
  };
  constexpr int64_t NonBlocking = 1;

  if (Is(2, {"cudaMalloc", "cudaMallocPitch", "cudaMallocAsync"})) {
    Allocate(Buffer::Device);
    if (Name == "cudaMallocAsync")
      enqueue(Arguments.back(), {});
    else if (Name == "cudaMallocPitch")
      Now->store(Arguments[1], {});
  } else if (Is(2, {"cudaMallocManaged"})) {
    Allocate(Buffer::Managed);
  } else if (Is(2, {"cudaMallocHost", "cudaHostAlloc"})) {
    Allocate(Buffer::Pinned);
  } else if (Is(3, {"cudaMemcpy", "cudaMemcpyAsync", "cudaMemset",
                    "cudaMemsetAsync"})) {
    transfer(Call, Name, Arguments);
  } else if (Is(1, {"cudaStreamCreate", "cudaStreamCreateWithFlags",
                    "cudaStreamCreateWithPriority"})) {
    const bool IsApart =
        Arguments.size() > 1 && Arguments[1].integer() == NonBlocking;
    const int64_t Number = ++Streams;
    Now->store(Arguments[0], {HostValue::Stream, IsApart ? -Number : Number});
  } else if (Is(1, {"cudaEventCreate", "cudaEventCreateWithFlags"})) {
    Now->store(Arguments[0], {HostValue::Event, ++Events});
  } else if (Is(2, {"cudaEventRecord"}) &&
             Arguments[0].Kind == HostValue::Event) {
    enqueue(Arguments[1], {});
    Now->Events[*Arguments[0].Number] = Now->startOf(streamOf(Arguments[1]));
  } else if (Is(2, {"cudaStreamWaitEvent"})) {
    enqueue(Arguments[0], {});
    Now->order(streamOf(Arguments[0]), ClockOf(Arguments[1]));
  } else if (Is(1, {"cudaStreamSynchronize", "cudaStreamQuery"})) {
    Now->waitFor(Now->startOf(streamOf(Arguments[0])));
  } else if (Is(1, {"cudaEventSynchronize", "cudaEventQuery"})) {
    Now->waitFor(ClockOf(Arguments[0]));
  } else if (Is(0, {"cudaMemPrefetchAsync"})) {
    enqueue({}, {});
  } else if (!Is(0, {"cudaGetLastError", "cudaPeekAtLastError",
                     "cudaGetErrorString", "cudaGetErrorName"})) {
    IsCapturing |= Name.starts_with("cudaStreamBeginCapture");
    // It may wait, and fill what it is given, but it keeps no address.
    Now->Pending.clear();
    for (const HostValue Each : Arguments)
      if (Each.Target)
        Now->forget(Each.Target);
    if (Name.contains("Func") || Name.contains("Callback"))
      callUnseen({}, Arguments);
  }
}

} // namespace warptidy
