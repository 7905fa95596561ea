// A header that takes the place of the SDK's helpers, cut down to what a
// project uses.

#ifndef WARPTIDY_PIPELINE_REMOVED_SDKHEADER_H
#define WARPTIDY_PIPELINE_REMOVED_SDKHEADER_H

#include "rewriters/FileOutline.h"
#include <set>

namespace warptidy {

using NameSet = std::set<llvm::StringRef>;

/// The macros, and the functions and types at file scope, in all branches.
std::vector<llvm::StringRef> namesDefinedIn(const FileOutline &Outline);
/// The identifiers of the code and of the macros.
NameSet namesUsedIn(const FileOutline &Outline);

/// The whole text is in the overlay. Each paragraph is one piece, which is
/// wanted for the names that it defines or that its `// for:` line lists.
class SdkHeader {
public:
  explicit SdkHeader(llvm::StringRef Name);
  SdkHeader(const SdkHeader &) = delete;
  SdkHeader &operator=(const SdkHeader &) = delete;

  /// Its first line; empty if the installation lacks the file.
  llvm::StringRef opening() const {
    return llvm::StringRef(Whole).split('\n').first;
  }
  bool provides(llvm::StringRef Name) const { return Owners.contains(Name); }
  /// What must be appended to \p Existing for it to provide \p Wanted.
  std::string missingFrom(const std::string &Existing,
                          const NameSet &Wanted) const;

private:
  std::string Whole;
  std::vector<std::string> Pieces;
  /// The first piece that has each name.
  llvm::StringMap<size_t> Owners;
};

} // namespace warptidy

#endif
