// What a file is, judged by its extension.

#ifndef WARPTIDY_SUPPORT_FILEKIND_H
#define WARPTIDY_SUPPORT_FILEKIND_H

#include "llvm/ADT/StringRef.h"

namespace warptidy {

enum class FileKind { Cuda, Cxx, C, Header, Other };

FileKind kindOf(llvm::StringRef File);

/// One that a C or C++ compiler takes.
bool isHostSource(llvm::StringRef File);
/// One that is compiled, by nvcc or another.
bool isSourceFile(llvm::StringRef File);

} // namespace warptidy

#endif
