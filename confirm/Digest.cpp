#include "confirm/Digest.h"
#include "frontend/CudaHeaders.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace warptidy {

static std::string digestOf(ArrayRef<std::string> Files,
                            ArrayRef<std::string> Flags) {
  std::set<std::string> Hashes;
  for (const StringRef Flag : Flags)
    if (Flag.starts_with("-D") || Flag.starts_with("-U") ||
        Flag.starts_with("-std="))
      Hashes.insert(Flag.str());
  for (const std::string &File : Files)
    if (const auto Buffer = expectedToOptional(readBuffer(File)))
      Hashes.insert(
          toHex(SHA256::hash(arrayRefFromStringRef((*Buffer)->getBuffer()))));
  return toHex(SHA256::hash(arrayRefFromStringRef(join(Hashes, ""))),
               /*LowerCase=*/true)
      .substr(0, 32);
}

std::string digestOf(const Unit &Source, const UnitResult &Result) {
  const auto Files = make_first_range(Result.Files);
  return digestOf(std::vector<std::string>(Files.begin(), Files.end()),
                  Source.Command.ParseFlags);
}

std::string digestOfProgram(const EmulationOptions &Given) {
  SourceTree Tree(cantFail(CudaHeaders::find("none")).libraryFolders(),
                  includeFoldersIn(Given.ParseFlags));
  Arguments Roots = forcedIncludesIn(Given.ParseFlags), Files;
  append_range(Roots, Given.Inputs);
  for (const std::string &Root : Roots)
    append_range(Files, Tree.closureOf(canonicalPath(Root)));
  return digestOf(Files, Given.ParseFlags);
}

} // namespace warptidy
