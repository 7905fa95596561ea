// The one way in which the driver writes a file. The new text goes to a draft
// beside the file and then takes its place, so a failure keeps the old one.

#ifndef WARPTIDY_SUPPORT_DRAFTS_H
#define WARPTIDY_SUPPORT_DRAFTS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace warptidy {

/// New texts for several files. Drafts go when this does, and when a signal
/// ends the run.
class Drafts {
public:
  Drafts() = default;
  Drafts(const Drafts &) = delete;
  Drafts &operator=(const Drafts &) = delete;
  ~Drafts();

  /// Links are followed, and a file that is there keeps its owner and its
  /// permissions. A pipe, a device or "-" has no old text, and is written at
  /// once.
  llvm::Error add(llvm::StringRef File, llvm::StringRef Text) {
    return add(File, Text, /*IsProgram=*/false);
  }
  /// The copy of a program is executable.
  llvm::Error addCopy(llvm::StringRef File, llvm::StringRef Source);
  /// Replaces each file in one step. Ctrl-C has to wait for the last.
  llvm::Error commit();

private:
  struct Draft {
    std::string Path, File;
  };

  llvm::Error add(llvm::StringRef File, llvm::StringRef Text, bool IsProgram);
  std::error_code writeDraft(const std::string &File, llvm::StringRef Text,
                             bool IsProgram);

  std::vector<Draft> Pending;
};

llvm::Error writeFile(llvm::StringRef File, llvm::StringRef Text);
llvm::Error copyFile(llvm::StringRef File, llvm::StringRef Source);
/// Fails as writing would, as far as that can be told beforehand.
llvm::Error requireWritable(llvm::StringRef File);
llvm::Error cannotWrite(llvm::StringRef File, const llvm::Twine &Why);

/// The name that a write to \p File ends at, which need not exist yet.
std::string targetOfLinks(llvm::StringRef File);

/// Makes a write beyond `ulimit -f` fail, where it would kill the process.
void surviveSizeLimit();

} // namespace warptidy

#endif
