// The experiment on one kernel finding, before and after its repair.

#include "confirm/GpuTargets.h"
#include "confirm/Trials.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace warptidy {
namespace {

using namespace device;

/// An experiment runs one block: the witness's, or one at an edge of the grid.
void addBlocksOf(const LaunchData &Recorded, const Shape &Witnessed,
                 std::vector<LaunchData> &Launches) {
  const Shape &Grid = Recorded.Grid;
  std::set<Shape> Seen;
  for (const Shape &Index :
       {Witnessed, Shape{}, Shape{Grid[0] - 1, Grid[1] - 1, Grid[2] - 1}})
    if (std::ranges::equal(Index, Grid, std::less()) &&
        Seen.insert(Index).second)
      Launches.emplace_back(Recorded).BlockIndex = Index;
}

class KernelTrial {
public:
  KernelTrial(const Case &Subject, const TrialSettings &Given)
      : Subject(Subject), Witness(Subject.Found->Claims), Given(Given),
        Outcome{Subject.Number} {}

  Trial run(const CompiledUnit &Code, const OwnLaunches &Real,
            const std::optional<RepairedKernel> &Repaired) && {
    Job Work{Subject.About, Witness.Kind};
    Work.Thread = Witness.Thread;
    Work.Other = Witness.Other;
    attempt(Work, Code, targetOf(*Subject.Found),
            [&](const Signature &Takes) { return launchesFor(Takes, Real); });
    if (Outcome.Results.back().Was != device::Outcome::Unknown)
      Outcome.LaunchEntry.clear();
    // A repair that holds where the fault did not show proves nothing.
    if (Repaired && Outcome.Results.back().Was == device::Outcome::Seen) {
      Work.About.IsRepaired = true;
      Work.Obstacle.clear();
      Untried.clear();
      attempt(Work, Repaired->Code, Repaired->Wanted,
              [&](const Signature &) { return std::vector{Work.Launch}; });
    }
    return std::move(Outcome);
  }

private:
  using LaunchSource = function_ref<std::vector<LaunchData>(const Signature &)>;

  std::vector<LaunchData> launchesFor(const Signature &Takes,
                                      const OwnLaunches &Real) {
    const LaunchDescription Known = describeWitness(Witness, Takes);
    std::vector<LaunchData> Launches;
    for (LaunchData Each : Real.Recorded) {
      addViews(Takes, Each);
      addBlocksOf(Each, Known.BlockIndex, Launches);
    }
    const size_t Own = Launches.size();
    for (const LaunchDescription &Each : Given.Described)
      if (Each.describes(Takes.Name))
        if (Error Wrong =
                realise(Each, Takes).moveInto(Launches.emplace_back())) {
          Outcome.Complaint = toString(std::move(Wrong));
          return {};
        }
    if (Launches.size() == Own)
      Outcome.LaunchEntry = launchEntry(Known, Takes);
    // Made-up data may break a rule that the program keeps.
    if (Launches.empty()) {
      Untried = Real.Obstacle;
      Launches = Untried.empty() ? makeUpLaunches(Witness, Takes)
                                 : makeUpVariedLaunches(Witness, Takes);
      for (LaunchData &Each : Launches)
        Each.Block = Real.Block.value_or(Each.Block);
    }
    if (Takes.UsesImages)
      for (LaunchData &Each : Launches) {
        Each.Origin += ", with made-up textures";
        Each.IsMadeUp = true;
      }
    return Launches;
  }

  struct ProbedKernel {
    std::unique_ptr<llvm::Module> IR;
    Signature Takes;
    std::vector<ProbeSite> Sites = {};
  };

  Expected<ProbedKernel> probe(const CompiledUnit &Code, const Target &Wanted) {
    Expected<const Function *> Root = Code.rootOf(*Subject.Found, Symbol);
    if (!Root)
      return Root.takeError();
    Symbol = (*Root)->getName();
    Expected<Signature> Takes = signatureOf(**Root);
    if (!Takes)
      return Takes.takeError();
    ProbedKernel Kernel{isolate(**Root), std::move(*Takes)};
    if (Error Failure = instrument(*Kernel.IR, Kernel.Takes, Wanted,
                                   dataPath("device/probes.bc"))
                            .moveInto(Kernel.Sites))
      return Failure;
    return Kernel;
  }

  GpuCode compileFor(unsigned Architecture, const CompiledUnit &Code,
                     const Target &Wanted) {
    return compileApart(Architecture, [&](GpuCode &Compiled) -> Error {
      const auto Older = Code.ForOlderGpus.find(Architecture);
      Expected<ProbedKernel> Kernel = probe(
          Older == Code.ForOlderGpus.end() ? Code : *Older->second, Wanted);
      if (!Kernel)
        return Kernel.takeError();
      Compiled.Sites = std::move(Kernel->Sites);
      return emitPtx(*Kernel->IR, Architecture, Given.Libdevice)
          .moveInto(Compiled.Ptx);
    });
  }

  /// Leaves in \p Work the launch that came furthest.
  Expected<Result> emulate(Job &Work, const CompiledUnit &Code,
                           const Target &Wanted, LaunchSource Source) {
    Expected<ProbedKernel> Kernel = probe(Code, Wanted);
    if (!Kernel)
      return Kernel.takeError();
    Work.Sites = Kernel->Sites;
    Expected<JobFolder> Folder = JobFolder::create();
    if (!Folder)
      return Folder.takeError();
    const std::vector<LaunchData> Launches = Source(Kernel->Takes);
    if (Launches.empty())
      return createStringError("it has no launch");
    for (const LaunchData &Each : Launches) {
      Work.Launch = Each;
      if (Error Failure = Folder->add(Work))
        return Failure;
    }
    if (Error Failure = Code.Shop->quietly([&] {
          return linkEmulatedRunner(Code.Shop->tools(), *Kernel->IR, *Folder);
        }))
      return Failure;
    Expected<std::vector<Result>> Results =
        Folder->run(/*UntilConfirmed=*/Untried.empty());
    if (!Results)
      return Results.takeError();
    if (!Untried.empty() && any_of(*Results, [](const Result &Each) {
          return Each.Was != device::Outcome::Seen;
        }))
      return createStringError("not all made-up data shows the fault, and " +
                               Untried);
    const auto Best = std::ranges::min_element(*Results, {}, &Result::Was);
    Work.Launch = Launches[Best - Results->begin()];
    return *Best;
  }

  void attempt(Job &Work, const CompiledUnit &Code, const Target &Wanted,
               LaunchSource Source) {
    Result &Done = Outcome.Results.emplace_back(Result{Work.About});
    Work.ForGpus.clear();
    if (Error Failure = emulate(Work, Code, Wanted, Source).moveInto(Done))
      Work.Obstacle = Done.Evidence = toString(std::move(Failure));
    if (!Given.ForGpu)
      return;
    if (Work.Obstacle.empty())
      for (const unsigned Architecture : Given.Architectures)
        Work.ForGpus.push_back(compileFor(Architecture, Code, Wanted));
    const std::string Name =
        utostr(Subject.Number) + (Work.About.IsRepaired ? ".after" : ".before");
    if (Error Failure =
            guarded([&] { writeJob(Given.ForGpu->pathOf(Name), Work); }))
      Outcome.Complaint = toString(std::move(Failure));
    else
      Outcome.Jobs.push_back(Name);
  }

  const Case &Subject;
  const Claim &Witness;
  const TrialSettings &Given;
  /// Of the kernel that was tried first. A repair moves lines, but keeps this.
  std::string Symbol;
  /// Why made-up launches stand in for a program's; then all must show the
  /// fault.
  std::string Untried;
  Trial Outcome;
};

bool leadsTo(const Function &Kernel, const Span &Lines) {
  return any_of(emulator::reachableFrom(Kernel), [&](const GlobalObject *Each) {
    const auto *Callee = dyn_cast<Function>(Each);
    return Callee && any_of(instructions(Callee), [&](const Instruction &Step) {
             return lineWithin(Step, Lines).has_value();
           });
  });
}

} // namespace

Target targetOf(const ReportedFinding &Found) {
  Target Wanted{Found.Claims.Kind,       {},    Found.Claims.EarlierReads,
                Found.Claims.LaterReads, false, Found.Claims.Object,
                Found.At.Column};
  for (const auto &[First, Last] : Found.Sites)
    Wanted.Spans.push_back(
        {First.File, First.Line, std::max(First.Line, Last.Line)});
  return Wanted;
}

Expected<const Function *> CompiledUnit::rootOf(const ReportedFinding &Found,
                                                StringRef Symbol) const {
  if (Symbol.empty())
    Symbol = Found.Claims.Symbol;
  if (!IR)
    return createStringError("it does not compile: " + Obstacle);
  const std::string Errors =
      Obstacle.empty() ? "" : "; the first error is " + Obstacle;
  const auto Root = find_if(*IR, [&](const Function &Each) {
    return Symbol.empty()
               ? Each.getCallingConv() == llvm::CallingConv::PTX_Kernel &&
                     leadsTo(Each, targetOf(Found).Spans.front())
               : Each.getName() == Symbol;
  });
  if (Root == IR->end() || Root->isDeclaration())
    return createStringError("no kernel that leads there compiles" + Errors);
  if (const Function *Missing = findUndefined(*Root))
    return createStringError("it calls '" + demangle(Missing->getName()) +
                             "', which has no definition that compiles" +
                             Errors);
  return &*Root;
}

Trial tryKernel(const Case &Subject, const CompiledUnit &Code,
                const OwnLaunches &Own,
                const std::optional<RepairedKernel> &Repaired,
                const TrialSettings &Given) {
  return KernelTrial(Subject, Given).run(Code, Own, Repaired);
}

} // namespace warptidy
