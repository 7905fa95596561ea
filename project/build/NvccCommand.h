// nvcc's command line, taken apart by nvcc's own rules.
// It knows the options of old toolkits too, and runs nothing.

#ifndef WARPTIDY_PROJECT_BUILD_NVCCCOMMAND_H
#define WARPTIDY_PROJECT_BUILD_NVCCCOMMAND_H

#include "project/build/Architecture.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace warptidy {

struct NvccCommand {
  struct Option {
    /// nvcc's short spelling without its dash: "I" for --include-path.
    llvm::StringRef Name;
    /// Empty for a switch.
    std::string Value;
  };

  /// In order, with options files read in. Each item of a comma-separated list
  /// is an option of its own.
  std::vector<Option> Options;
  /// Every other word, in order: the inputs, and the flags that nvcc rejects
  /// or, when told to, forwards.
  std::vector<std::string> Rest;

  /// \p Arguments lack the program's name. Options files are sought in
  /// \p Directory.
  static llvm::Expected<NvccCommand>
  parse(llvm::ArrayRef<std::string> Arguments, llvm::StringRef Directory);

  std::optional<llvm::StringRef> last(llvm::StringRef Name) const;
  /// The words of -Xcompiler.
  std::vector<std::string> hostFlags() const;
  /// The virtual ones, which the device code is compiled for.
  Architectures targets() const;
};

} // namespace warptidy

#endif
