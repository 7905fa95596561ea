// The working folder of a program under `confirm`. The program must find the
// files that its arguments name, and must not spoil them in a run that is made
// to fail.

#ifndef WARPTIDY_CONFIRM_PROGRAMFOLDER_H
#define WARPTIDY_CONFIRM_PROGRAMFOLDER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace warptidy {

/// Makes one below \p Root, and gives its path. From there, each relative path
/// in
/// \p Arguments leads to a copy of the user's file or to the user's folder.
llvm::Expected<std::string>
makeProgramFolder(const std::string &Root,
                  llvm::ArrayRef<std::string> Arguments);

} // namespace warptidy

#endif
