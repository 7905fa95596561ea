// Library code that is taken by its documented contract, not followed.
// Most of cooperative groups is followed: a thin layer over the intrinsics.

#include "analysis/models/AsyncLibraries.h"
#include "analysis/models/Matrices.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace warptidy {

/// The names of the namespaces and classes around \p Function, outermost first.
static SmallVector<StringRef> scopesOf(const FunctionDecl &Function) {
  SmallVector<StringRef> Names;
  for (const DeclContext *Scope = Function.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      if (Named->getIdentifier() && !Scope->isInlineNamespace())
        Names.insert(Names.begin(), Named->getName());
  return Names;
}

/// libcu++'s atomics carry their own ordering, unless they are relaxed.
void DeviceModel::callLibraryAtomic(const CallDescription &Call) {
  if (isa<CXXConstructorDecl>(Call.Callee))
    return;
  const bool IsRelaxed =
      any_of(zip(Call.Written, Call.Arguments), [](const auto &Argument) {
        const auto &[Written, Passed] = Argument;
        const EnumDecl *Type = Written->getType()->getAsEnumDecl();
        return Type && Type->getName() == "memory_order" && Passed->is(0);
      });
  (IsRelaxed ? M.HasReadRelaxed : M.HasAcquired) = true;
  M.Trace.LastRelease = M.tick();
}

Value DeviceModel::callLibrary(const CallDescription &Call) {
  const SmallVector<StringRef> Scopes = scopesOf(*Call.Callee);
  const StringRef Name =
      Call.Callee->getIdentifier() ? Call.Callee->getName() : "";
  const StringRef Outermost = Scopes.empty() ? "" : Scopes.front();
  const StringRef Class =
      isa<CXXMethodDecl>(Call.Callee) && !Scopes.empty() ? Scopes.back() : "";

  // A project may wrap CUB in a namespace of its own.
  if (is_contained(Scopes, "cub") && Call.This &&
      (Class.starts_with("Block") || Class.starts_with("Warp")))
    return callCub(Call, Class);

  // The members of a group get one result, and the caller cannot tell which. It
  // is made of shuffles, which order no memory.
  if (Outermost == "cooperative_groups" && Name == "reduce" && !Call.This &&
      !Call.Result) {
    M.Trace.ReadsThreadIndex[0] = true;
    M.Trace.Open.insert(Undecided::Mask);
    return Values.function(origin::Vote, Values.freshTag(),
                           {Values.threadNumber()},
                           M.Layout.range(Call.Where->getType()));
  }

  // It is followed all the same, for what it does within the block.
  if (Outermost == "cooperative_groups" && Scopes.back().contains("grid") &&
      (Name == "sync" || Name == "barrier_wait"))
    M.fence(Call.Where, Fence::GridBarrier);

  if (is_contained(Scopes, "wmma") && !Call.This)
    return callWmma(M, Mem, Call, Name);
  if (const Value Result =
          callAsyncLibrary(M, Mem, Call, {Outermost, Class, Name}))
    return Result;

  if (Outermost == "cuda" && !is_contained(Scopes, "ptx")) {
    if (Class.contains("atomic") || Name.starts_with("atomic"))
      callLibraryAtomic(Call);
    else if (Class.contains("semaphore") || Class.contains("latch"))
      M.blockBarrier(Call.Where, false);
    else
      return nullptr;
    M.Trace.Open.insert(Undecided::UntracedAccess);
    return forgetOutputs(Call, origin::Opaque, true);
  }

  if (!Scopes.empty() || Call.This)
    return nullptr;
  if (Name.starts_with("surf"))
    M.Trace.Open.insert(Undecided::UntracedAccess);
  if (Name.starts_with("tex") || Name.starts_with("surf") ||
      Name.starts_with("curand"))
    return forgetOutputs(Call, origin::Input, Name.starts_with("curand"));
  return nullptr;
}

} // namespace warptidy
