#include "checkers/common/Claims.h"
#include "analysis/queries/WitnessSearch.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace warptidy {
namespace {

std::string symbolOf(const FunctionDecl &Function) {
  const std::unique_ptr<MangleContext> Mangler(
      Function.getASTContext().createMangleContext());
  if (Function.isTemplated() ||
      isa<CXXConstructorDecl, CXXDestructorDecl>(Function) ||
      !Mangler->shouldMangleDeclName(&Function))
    return Function.getNameAsString();
  std::string Symbol;
  llvm::raw_string_ostream Out(Symbol);
  Mangler->mangleName(Function.hasAttr<CUDAGlobalAttr>()
                          ? GlobalDecl(&Function, KernelReferenceKind::Kernel)
                          : GlobalDecl(&Function),
                      Out);
  return Symbol;
}

std::string instanceOf(const FunctionDecl &Function) {
  PrintingPolicy Policy = Function.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = Policy.FullyQualifiedName = true;
  Policy.PrintAsCanonical = true;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Function.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
      Method && Method->isInstance())
    return "&" + Name;
  // The cast picks one of several overloads.
  const QualType Pointer =
      Function.getASTContext().getPointerType(Function.getType());
  return "static_cast<" + Pointer.getAsString(Policy) + ">(&" + Name + ")";
}

class ClaimBuilder {
public:
  ClaimBuilder(Finding &Found, const KernelTrace &Trace, const Witness &By,
               Question Kind)
      : Found(Found), Trace(Trace), By(By) {
    Claim &Claimed = Found.Claims;
    Claimed = {Kind,
               symbolOf(Trace.Root),
               instanceOf(Trace.Root),
               Trace.Start.Block,
               By.Thread,
               By.Other,
               {By.Inputs.begin(), By.Inputs.end()},
               {}};
    for (const auto &[Axis, Extent] : llvm::enumerate(Trace.Start.Grid))
      if (Extent)
        Claimed.Inputs[std::string("gridDim.") + "xyz"[Axis]] = *Extent;
    for (const auto &[Given, Parameter] :
         zip(Trace.Start.Arguments, Trace.Root.parameters())) {
      if (Given.Constant)
        Claimed.Inputs[Parameter->getNameAsString()] = *Given.Constant;
      else if (Given.BlockAxis)
        Claimed.Inputs[Parameter->getNameAsString()] =
            Trace.Start.Block.along(*Given.BlockAxis);
    }
  }

  bool isAt(const Event &Place, unsigned Thread) const {
    return reaches(*By.Run, *Place.Path, Thread);
  }

  void addRole(StringRef Action, llvm::function_ref<bool(unsigned)> Plays) {
    std::vector<uint32_t> Lanes(llvm::divideCeil(Trace.threads(), WarpSize));
    for (unsigned Thread = 0; Thread < Trace.threads(); ++Thread)
      Lanes[warpOf(Thread)] |= uint32_t{Plays(Thread)} << laneOf(Thread);
    Found.Claims.Roles.push_back({Action.str(), std::move(Lanes)});
  }

  void addSite(const Event &Place, StringRef Action) {
    Found.Sites.push_back(Place.At.Where->getSourceRange());
    addRole(Action, [&](unsigned Thread) { return isAt(Place, Thread); });
  }

  /// The first is the earlier one, and the last the later.
  void addAccess(const MemoryAccess &Access) {
    Found.Claims.LaterReads = Access.Kind == MemoryAccess::Read;
    if (Found.Sites.empty())
      Found.Claims.EarlierReads = Found.Claims.LaterReads;
    addSite(Access, verb(Access));
  }

private:
  Finding &Found;
  const KernelTrace &Trace;
  const Witness &By;
};

} // namespace

StringRef verb(const MemoryAccess &Access) {
  return Access.Kind == MemoryAccess::Read    ? "reads"
         : Access.Kind == MemoryAccess::Write ? "writes"
                                              : "atomically updates";
}

void addClaim(Finding &Found, const KernelRun &Run, const Race &Fault) {
  // No experiment starts a cluster.
  static constexpr Question ByKind[] = {
      Question::RaceAcrossWarps, Question::RaceInWarp, Question::Collision,
      Question::CopyInFlight, Question::None};
  static_assert(std::size(ByKind) == Race::AcrossBlocks + 1);
  ClaimBuilder Builder(Found, *Run.Trace, Fault.By, ByKind[Fault.Kind]);
  if (const ValueDecl *Variable = Fault.place().first)
    Found.Claims.Object = Variable->getNameAsString();
  Builder.addAccess(*Fault.Earlier);
  if (Fault.Later != Fault.Earlier)
    Builder.addAccess(*Fault.Later);
}

void addClaim(Finding &Found, const KernelRun &Run, const Divergence &Fault) {
  ClaimBuilder Builder(Found, *Run.Trace, Fault.By, Question::Divergence);
  Builder.addSite(*Fault.Barrier, "reaches the barrier");
  Builder.addRole("does not reach it", [&](unsigned Thread) {
    return !Builder.isAt(*Fault.Barrier, Thread);
  });
}

void addClaim(Finding &Found, const KernelRun &Run, const BadMask &Fault) {
  ClaimBuilder Builder(
      Found, *Run.Trace, Fault.By,
      Fault.Kind == BadMask::TrustsActiveMask ? Question::Convergence
      : Fault.Kind == BadMask::ReadsAbsent    ? Question::AbsentSource
                                              : Question::Mask);
  const WarpCall &Call = *Fault.Call;
  Builder.addSite(Call, "makes the call");
  const unsigned Caller = Fault.By.Thread;
  if (Call.Mask->isConcrete())
    Builder.addRole("is named by the mask", [&](unsigned Thread) {
      return warpOf(Thread) == warpOf(Caller) &&
             namesLane(Call.Mask, Caller, Thread);
    });
}

void addClaim(Finding &Found, const KernelRun &Run, const BadShift &Fault) {
  ClaimBuilder Builder(Found, *Run.Trace, Fault.By, Question::Shift);
  const Shift &Shifting = *Fault.Where;
  Builder.addSite(Shifting, "shifts");
  Builder.addRole("has a count out of range", [&](unsigned Thread) {
    return Builder.isAt(Shifting, Thread) &&
           static_cast<uint64_t>(Fault.By.Run->evaluate(
               Shifting.Count, Thread)) >= Shifting.Type.Bits;
  });
}

void addClaim(Finding &Found, const KernelRun &Run, const GridRace &Fault) {
  // No schedule shows that a fence or an atomic is too weak.
  const bool IsOfOrder =
      Fault.Kind == GridRace::Unordered || Fault.Kind == GridRace::EarlySignal;
  ClaimBuilder Builder(Found, *Run.Trace, Fault.By,
                       IsOfOrder ? Question::RaceAcrossBlocks : Question::None);
  Claim &Claimed = Found.Claims;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const std::string Name(1, "xyz"[Axis]);
    if (const int64_t Last =
            std::max(Fault.Block[Axis], Fault.OtherBlock[Axis])) {
      Claimed.Inputs["blockIdx." + Name] = Fault.Block[Axis];
      Claimed.Inputs.try_emplace("gridDim." + Name, Last + 1);
    }
  }
  Builder.addAccess(*Fault.Earlier);
  if (Fault.Later != Fault.Earlier)
    Builder.addAccess(*Fault.Later);
}

void addClaim(Finding &Found, const KernelRun &Run, const Overrun &Fault) {
  ClaimBuilder Builder(Found, *Run.Trace, Fault.By, Question::Bounds);
  Builder.addAccess(*Fault.Access);
  Found.Claims.Object = Fault.Array->getNameAsString();
  if (Fault.Access->Object->IsDynamic)
    Found.Claims.SharedBytes = Fault.Extent;
}

void addClaim(Finding &Found, const KernelRun &Run,
              const UnwrittenRead &Fault) {
  ClaimBuilder Builder(Found, *Run.Trace, Fault.By, Question::Unwritten);
  Builder.addAccess(*Fault.Read);
  Found.Claims.Object = Fault.Read->Object->Decl->getNameAsString();
}

} // namespace warptidy
