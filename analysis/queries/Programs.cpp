#include "analysis/queries/Programs.h"
#include "analysis/launches/ShapeGuess.h"
#include <map>

using namespace llvm;

namespace warptidy {
namespace {

using Step = Program::Step;

class ProgramBuilder {
public:
  ProgramBuilder(const KernelTrace &Trace, Valuation &Run)
      : Trace(Trace), Run(Run), Hashes(Trace.threads()) {}

  std::vector<Program> build() {
    for (const Sync &Each : Trace.Syncs)
      add(Each, Each.Mask       ? Step::MeetWarp
                : Each.Assumed  ? Step::Unknown
                : Each.NeedsAll ? Step::BlockBarrier
                                : Step::MeetBlock);
    // A value that a lane hands on has been loaded, so its leader may signal
    // for it.
    for (const WarpCall &Each : Trace.WarpCalls)
      if (Each.Kind != WarpCall::Meet && presence(*Each.Path).Maybe.empty())
        add(Each, Step::MeetWarp);
    for (const ProtocolStep &Each : Trace.Protocol)
      add(Each, Step::Protocol, &Each);

    std::vector<Program> Programs;
    std::map<std::pair<unsigned, uint64_t>, size_t> Indices;
    for (const unsigned Thread : Trace.Values.allThreads()) {
      const auto [Entry, IsNew] = Indices.try_emplace(
          {warpOf(Thread), Hashes[Thread]}, Programs.size());
      if (IsNew)
        Programs.push_back(programOf(Thread));
      Programs[Entry->second].Threads.insert(Thread);
    }
    return Programs;
  }

private:
  struct Presence {
    ThreadSet Certain, Maybe;
  };
  struct Occurrence {
    const Event *At;
    Step::KindTy Kind;
    const ProtocolStep *Source;
  };

  /// A number for what the kernel has exchanged need not agree with the number
  /// that another thread has for it.
  static bool isKnown(Value Subject) {
    return !Subject || !(Subject->From & origin::Untracked);
  }

  const Presence &presence(const PathCondition &Place) {
    if (const auto Known = Present.find(&Place); Known != Present.end())
      return Known->second;
    Presence Here{Place.Threads, {}};
    if (!Place.Exact) {
      const Presence &Above = presence(*Place.Parent);
      ThreadSet Passing = Place.Threads;
      if (isKnown(Place.Condition)) {
        Passing = {};
        for (const auto [Thread, Holds] :
             enumerate(Run.evaluateAll(Place.Condition)))
          if (Holds)
            Passing.insert(Thread);
        Here = {Above.Certain & Passing, Above.Maybe & Passing};
      } else {
        Here = {{}, (Above.Certain | Above.Maybe) & Passing};
      }
    }
    return Present[&Place] = Here;
  }

  void add(const Event &At, Step::KindTy Kind,
           const ProtocolStep *Source = nullptr) {
    Occurrences.emplace(At.Position, Occurrence{&At, Kind, Source});
    const Presence &Here = presence(*At.Path);
    for (const unsigned Thread : Here.Certain | Here.Maybe)
      Hashes[Thread] =
          mix(Hashes[Thread], At.Position + Here.Maybe.contains(Thread));
    if (!Source)
      return;
    for (const Value Operand : {Source->Object, Source->Count, Source->Bytes})
      if (Operand && !Operand->Uniform)
        for (const unsigned Thread : Here.Certain)
          Hashes[Thread] = mix(Hashes[Thread], Run.evaluate(Operand, Thread));
  }

  /// The counts of a protocol are made for one block shape.
  bool suitsBlock(const Step &Each) const {
    if (!Trace.Start.Assumed || launchBound(Trace.Root) == Trace.threads() ||
        Each.Count == Trace.threads())
      return true;
    return Each.is(ProtocolStep::Init) ? Each.Count == 1
                                       : !Each.is(ProtocolStep::NamedArrive) &&
                                             !Each.is(ProtocolStep::NamedSync);
  }

  Step stepOf(const ProtocolStep &Source, unsigned Thread) {
    const auto NumberOf = [&](Value Operand) {
      return Operand ? std::optional(Run.evaluate(Operand, Thread))
                     : std::nullopt;
    };
    const Step Known{Step::Protocol,
                     Source.Position,
                     &Source,
                     NumberOf(Source.Object).value_or(0),
                     NumberOf(Source.Count),
                     NumberOf(Source.Bytes)};
    const bool IsClear =
        Source.Kind != ProtocolStep::UnseenBarrier && suitsBlock(Known) &&
        !(Trace.SharesBarriers && Source.Kind >= ProtocolStep::Init) &&
        isKnown(Source.Object) && isKnown(Source.Count) &&
        isKnown(Source.Bytes);
    return IsClear ? Known : Step{Step::Unknown, Source.Position};
  }

  Program programOf(unsigned Thread) {
    Program Own;
    for (const auto &[Position, Each] : Occurrences) {
      const Presence &Here = presence(*Each.At->Path);
      if (Here.Maybe.contains(Thread))
        Own.Steps.push_back({Step::Unknown, Position});
      if (!Here.Certain.contains(Thread))
        continue;
      if (Each.Kind == Step::BlockBarrier)
        Own.Barriers.push_back(Own.Steps.size());
      Own.Steps.push_back(Each.Source ? stepOf(*Each.Source, Thread)
                                      : Step{Each.Kind, Position});
    }
    return Own;
  }

  const KernelTrace &Trace;
  Valuation &Run;
  std::multimap<unsigned, Occurrence> Occurrences;
  std::map<const PathCondition *, Presence> Present;
  /// Of each thread's steps.
  std::vector<uint64_t> Hashes;
};

} // namespace

std::vector<Program> programsOf(const KernelTrace &Trace, Valuation &Run) {
  return ProgramBuilder(Trace, Run).build();
}

} // namespace warptidy
