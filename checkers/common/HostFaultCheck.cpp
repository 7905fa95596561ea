#include "checkers/common/HostFaultCheck.h"
#include "analysis/host/Functions.h"
#include "checkers/common/SharedAnalysis.h"
#include "cuda/Libraries.h"

using namespace clang;

namespace warptidy {

void HostFaultCheck::checkUnit(ASTContext &AST, UnseenCode &) {
  Faults = shareAnalysis<const std::vector<HostFault>>(AST, [&] {
    return std::make_shared<const std::vector<HostFault>>(findHostFaults(AST));
  });
  // All uses of one allocation on the wrong side have one cause.
  llvm::DenseSet<SourceLocation> Misplaced;
  for (const HostFault &Fault : *Faults)
    if (Fault.Kind != HostFault::HostUsesDeviceMemory ||
        Misplaced.insert(Fault.Origin).second)
      if (std::optional<Finding> Found = word(Fault))
        report(std::move(*Found), AST);
}

std::string HostFaultCheck::nameOf(const Toucher &Who) {
  if (!Who.Work)
    return "the host";
  const StringRef Name = Who.Work->getName();
  return Who.Within ? ("kernel '" + Name + "'").str()
                    : ("'" + withoutPerThreadSuffix(Name) + "'").str();
}

Finding HostFaultCheck::begin(const HostFault &Fault, std::string Message) {
  Finding Found;
  Found.Loc = Fault.By.Where->getBeginLoc();
  Found.Message = std::move(Message);
  Found.Level = Severity::High;
  Found.Function = functionName(*Fault.Enclosing);
  if (Fault.Earlier.Where)
    Found.Notes.push_back({Fault.Earlier.Where->getBeginLoc(),
                           nameOf(Fault.Earlier) + " is enqueued here"});
  for (const Toucher *Each : {&Fault.Earlier, &Fault.By})
    if (Each->Within)
      Found.Notes.push_back(
          {Each->Within->getBeginLoc(),
           nameOf(*Each) + (Each->Writes ? " writes" : " reads") + " it here"});
  if (Fault.Origin.isValid())
    Found.Notes.push_back({Fault.Origin, "the memory comes from here"});
  return Found;
}

} // namespace warptidy
