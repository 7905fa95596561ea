#include "project/Hip.h"
#include "project/build/BuildCommand.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warptidy {

/// A name that only HIP has, in the text that every build of \p File reads.
static std::string certainHipName(SourceTree &Tree, const std::string &File,
                                  std::set<std::string> &Seen) {
  if (!Seen.insert(File).second)
    return "";
  const SourceScan &Scan = Tree.scan(File);
  if (!Scan.AmdName.empty())
    return Scan.AmdName;
  for (const IncludeLine &Line : Scan.Includes)
    if (!Line.IsConditional && Line.Spelling.starts_with("hip/hip_"))
      return Line.Spelling;
  for (const ResolvedInclude &Include : Tree.includesOf(File))
    if (!Include.Line.IsConditional)
      if (std::string Name = certainHipName(Tree, Include.File, Seen);
          !Name.empty())
        return Name;
  return "";
}

static std::string certainHipName(SourceTree &Tree, const std::string &File) {
  std::set<std::string> Seen;
  return certainHipName(Tree, File, Seen);
}

/// A project's own hip/hip_runtime.h may be a layer over CUDA's.
static bool mapsHipToCuda(SourceTree &Tree, const std::string &File) {
  return StringRef(File).ends_with("/hip/hip_runtime.h") &&
         std::ranges::any_of(Tree.scan(File).Includes,
                             &IncludeLine::isOfRuntime);
}

bool isPortableHip(SourceTree &Tree, const std::string &File) {
  return certainHipName(Tree, File).starts_with("hip/") &&
         any_of(Tree.closureOf(File), [&](const std::string &Part) {
           return any_of(Tree.scan(Part).TestedMacros, choosesHipForNvidia) ||
                  mapsHipToCuda(Tree, Part);
         });
}

static bool isIncludedForAmdAlone(SourceTree &Tree, const std::string &File) {
  const std::vector<std::string> Includers = Tree.includersOf(File);
  return !Includers.empty() &&
         all_of(Includers, [&](const std::string &Includer) {
           return all_of(Tree.includesOf(Includer), [&](const auto &Include) {
             return Include.File != File || Include.Line.IsForAmd;
           });
         });
}

std::string whyHipOnly(SourceTree &Tree, const std::string &File) {
  if (isPortableHip(Tree, File))
    return "";
  if (const std::string Name = certainHipName(Tree, File); !Name.empty())
    return "it uses '" + Name + "'";
  if (StringRef(File).ends_with(".hip"))
    return "its name ends in '.hip'";
  const std::vector<KernelText> &Kernels = Tree.scan(File).Kernels;
  if (!Kernels.empty() && std::ranges::all_of(Kernels, &KernelText::IsForAmd) &&
      !Tree.scan(File).HasCudaDeviceCode)
    return "its device code is under a switch for HIP";
  if (!isSourceFile(File) && isIncludedForAmdAlone(Tree, File))
    return "it is included under a switch for HIP";
  return "";
}

} // namespace warptidy
