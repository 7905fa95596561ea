#include "support/FileKind.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warptidy {

FileKind kindOf(StringRef File) {
  return StringSwitch<FileKind>(sys::path::extension(File))
      .Case(".c", FileKind::C)
      .CaseLower(".cu", FileKind::Cuda)
      .CasesLower({".c", ".cc", ".cpp", ".cxx", ".c++"}, FileKind::Cxx)
      .CasesLower({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc", ".ipp",
                   ".tcc", ".tpp"},
                  FileKind::Header)
      .Default(FileKind::Other);
}

bool isHostSource(StringRef File) {
  const FileKind Kind = kindOf(File);
  return Kind == FileKind::C || Kind == FileKind::Cxx;
}

bool isSourceFile(StringRef File) {
  return kindOf(File) == FileKind::Cuda || isHostSource(File);
}

} // namespace warptidy
