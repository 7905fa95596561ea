// The Clang command line that sees a file as nvcc does, with a toolkit's
// headers or with the bundled ones.

#ifndef WARPTIDY_FRONTEND_CUDAHEADERS_H
#define WARPTIDY_FRONTEND_CUDAHEADERS_H

#include "cuda/Removed.h"
#include "frontend/Invocation.h"
#include "frontend/Unit.h"
#include "project/SourceTree.h"

namespace warptidy {

class CudaHeaders {
public:
  /// \p Choice is a toolkit's folder, "none", or empty to look for a toolkit.
  static llvm::Expected<CudaHeaders> find(llvm::StringRef Choice);

  /// The toolkit's major version; with none, the newest.
  unsigned version() const { return Version; }
  bool areBundled() const { return Toolkit.empty(); }
  /// The toolkit's, or that of the bundled headers.
  std::vector<std::string> includeFolders() const;
  LibraryFolders libraryFolders() const;
  /// The header that nvcc's implicit include becomes; empty for a C file.
  std::string preludeFor(const Unit &Source) const;
  /// All but the prelude and the input file.
  Arguments argumentsFor(const Unit &Source) const;
  /// The same, less those that cannot change the meaning of the prelude.
  Arguments preludeArgumentsFor(const Unit &Source) const;

private:
  bool isC(const Unit &Source) const;
  Arguments assemble(const Unit &Source, const Arguments &UserFlags) const;

  /// Empty for the bundled headers.
  std::string Toolkit;
  unsigned Version = NewestCuda;
  Arguments Leniencies;
};

/// Whether \p Macro configures the C++ library or one of the toolkit's, or is
/// defined by one.
bool belongsToLibrary(llvm::StringRef Macro);

} // namespace warptidy

#endif
